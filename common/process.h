/* External tools and scratch folders. Neither outlives binhls, however it ends. */
#pragma once

#include "common/error.h"

/* Runs argv, found on PATH and never through a shell, in folder (NULL: the working directory).
 * What it prints on both streams goes to *output, unless that is NULL. Fails with the package to
 * install if the tool is missing, and with the end of its output if its status is not 0. */
bool process_run(const char *folder, const char *const *argv, char **output, GError **error);

/* The same, but it shows each line to the watcher as it comes, and adds all to `printed` even if
 * the tool fails. A watcher that returns false stops the tool, which is a failure. */
typedef bool ProcessWatcher(void *data, const char *line);
bool process_watch(const char *folder, const char *const *argv, GString *printed,
                   ProcessWatcher *watcher, void *data, GError **error);

/* Fails as process_run would if the tool is missing, so that a command can refuse before it works.
 */
bool process_require(const char *tool, GError **error);

/* The same, but it returns the tool's path or NULL. */
char *process_find(const char *tool, GError **error);

/* The words as one line for a shell, each quoted only if it needs that. */
char *process_command_line(char *const *words);

#define ARGV(...) ((const char *const[]){__VA_ARGS__, NULL})

typedef struct {
    char *path; /* absolute */
    struct Warden *warden;
} Scratch;

/* A new, empty, hidden folder in parent (NULL: the system's folder for temporary files). */
Scratch *scratch_new(const char *parent, GError **error);

/* Writes a file by its path in the folder, creating the folders on the way. A size of -1 is text.
 */
bool scratch_write(const Scratch *scratch, const char *name, const void *data, gssize size,
                   GError **error);
bool scratch_write_bytes(const Scratch *scratch, const char *name, GBytes *content, GError **error);
GBytes *scratch_read(const Scratch *scratch, const char *name, GError **error);
char *scratch_read_text(const Scratch *scratch, const char *name, GError **error);

/* Removes the folder and whatever is still in it. */
void scratch_free(Scratch *scratch);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Scratch, scratch_free)
