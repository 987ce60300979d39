/* C functions that take the place of some of the program's own. Each old entry is patched to lead
 * to the new function, so every caller and every pointer does. */
#pragma once

#include "translator/rewrite/patch.h"

typedef struct {
    const char *name;
    CodeAddress address;
    LocationSet kept; /* of a replaced function: those of r0 to r3 that it has to leave alone */
} ReplacementSymbol;

/* The source finds its zero-filled data at `runtime_state`, whose link-time address it is given as
 * STATE_ADDRESS. No function on either side takes more than three arguments. */
typedef struct {
    const char *source;
    const GArray *replaced; /* ReplacementSymbol, not empty: functions that the source defines */
    const GArray *imported; /* ReplacementSymbol: those of the program that it calls */
    uint32_t data_bytes;
} Replacement;

/* The source as the compiler needs it. */
char *replacement_source(const Replacement *replacement, const Image *image, uint32_t data_address);

/* Makes the patch of a replaced function keep every argument, and returns where it jumps to. */
Target replacement_aim(const Replacement *replacement, const Image *image, Patch *patch);

/* Emits what leads from that landing to the new function, if they differ. */
void replacement_emit_entry(const Replacement *replacement, const Patch *patch, Code *code,
                            Assembly *assembly);

void replacement_emit_imports(const Replacement *replacement, Assembly *assembly);

bool replacement_replaces(const Replacement *replacement, CodeAddress address);
