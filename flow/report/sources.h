/* The text of source lines. The paths come from a program's debug information, which is not ours,
 * and the text goes into a report that may be passed on. So only files within folders that the user
 * has named are read. */
#pragma once

#include <glib.h>

typedef struct Sources Sources;

/* `folders` is NULL-terminated, or NULL. */
Sources *sources_new(char *const *folders);
void sources_free(Sources *sources);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Sources, sources_free)

/* A line, counted from 1, of the file that matches the longest end of `path`, or NULL. Borrowed. */
const char *sources_line(Sources *sources, const char *path, unsigned line);
