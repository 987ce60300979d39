/* From a program to a bundle, with the regions that the user names or those that pay. */
#pragma once

#include "flow/translate/assemble.h"
#include "sim/machine.h"

typedef struct {
    char *const *regions;     /* each a WHERE; NULL-terminated, or NULL */
    const char *regions_file; /* or NULL */
    bool automatic;
    bool shares_callees;       /* in every region; otherwise only where --auto finds it better */
    char *const *excluded;     /* WHEREs of code that has to stay on the CPU, or NULL */
    const MachineOptions *run; /* the run to profile; NULL for none, unless automatic */
    /* But for the platform, which is the program's. `room` is for --auto to fill, and NULL for the
     * platform's fabric. */
    HardwareOptions hardware;
    Placement placement;
    void (*progress)(const char *text);
} TranslateOptions;

typedef struct {
    Bundle *bundle;
    GPtrArray *warnings;              /* char * */
    GPtrArray *places;                /* char *: the named regions, each as a WHERE of its own */
    uint64_t original_cycles, cycles; /* measured, if automatic */
} Translation;

bool translate_program(const Program *program, const TranslateOptions *options,
                       Translation *translation, GError **error);
void translation_clear(Translation *translation);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Translation, translation_clear)
