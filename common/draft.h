/* An output folder that appears whole or not at all. It is filled out of sight, beside its place,
 * and then renamed. A link to a folder stays a link, and what it leads to is written. */
#pragma once

#include "common/process.h"

typedef struct {
    Scratch files; /* what is written here becomes the folder */
    Scratch *scratch;
    const char *folder; /* as the user gave it; borrowed */
    char *place;
} Draft;

/* The absolute path that would be written. */
char *draft_place(const char *folder);

/* Whether nothing is there, or an empty folder. */
bool draft_place_is_vacant(const char *folder);

/* Fails if no folder can be put there, so that a command can say so before it works. */
bool draft_check_place(const char *folder, GError **error);

Draft *draft_new(const char *folder, GError **error);

/* Unless it `replaces` what is there, this fails if the place is no longer vacant. */
bool draft_publish(const Draft *draft, bool replaces, GError **error);

/* Removes the files if they were not published, and otherwise what they replaced. */
void draft_free(Draft *draft);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Draft, draft_free)
