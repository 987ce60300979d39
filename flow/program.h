/* What a command works on: an ELF file or a bundle, and the platform that goes with it. */
#pragma once

#include "common/platform.h"
#include "common/steps.h"
#include "translator/elf/image.h"

typedef struct {
    char *name;          /* its argv[0]: "fir" for both fir.elf and fir.binhls */
    char *path;          /* as the user gave it */
    char *original_path; /* of the ELF file that is not patched */
    Image *original;     /* that file or, once rewound, the one that the earlier steps left */
    Bundle *bundle;      /* NULL for an ELF file */
    Bundle *earlier;     /* once rewound: what those steps left, or NULL if there were none */
    Platform platform;
} Program;

/* Without `platform`, a bundle keeps its own. `settings` apply on top, and may be NULL. */
Program *program_open(const char *path, const char *platform, char *const *settings,
                      GError **error);

/* Prepares for a step, which starts from what the steps before it in `bundle` left. The bundle may
 * be NULL. */
bool program_rewind(Program *program, const Bundle *bundle, ChainStep step, GError **error);

/* A new bundle for that step to fill. It has the platform, the original and all that the earlier
 * steps left, and its BUNDLE_PROGRAM is still theirs. */
Bundle *program_new_bundle(const Program *program);

bool program_has_circuits(const Program *program);

/* Whether a file written to that path, which need not exist, would lie inside the bundle. */
bool program_holds_path(const Program *program, const char *path);

/* For the commands that take no ELF file. */
bool program_require_bundle(const Program *program, GError **error);

void program_free(Program *program);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Program, program_free)
