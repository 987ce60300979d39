/* What a command works on: an ELF file or a bundle, and the platform that goes with it. */
#pragma once

#include "common/bundle.h"
#include "common/platform.h"
#include "translator/elf/image.h"

typedef struct {
    char *name;          /* its argv[0]: "fir" for both fir.elf and fir.binhls */
    char *path;          /* as the user gave it */
    char *original_path; /* of the ELF file that is not patched */
    Image *original;
    Bundle *bundle; /* NULL for an ELF file */
    Platform platform;
} Program;

/* Without `platform`, a bundle keeps its own. `settings` apply on top, and may be NULL. */
Program *program_open(const char *path, const char *platform, char *const *settings,
                      GError **error);

/* For the commands that take no ELF file. */
bool program_require_bundle(const Program *program, GError **error);

void program_free(Program *program);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Program, program_free)
