/* A bundle: the folder that holds a patched program and its hardware. It is put together in
 * memory and then written in one step.
 *
 * The manifest lists a hash of each file, so a bundle whose parts do not belong together is
 * refused. Files under netlists/ are derived from the others: they are written, but neither
 * listed nor read back. */
#pragma once

#include "common/manifest.h"

#include <jansson.h>

#define BUNDLE_ORIGINAL "original.elf"
#define BUNDLE_PROGRAM "program.elf"
#define NETLISTS_FOLDER "netlists/"

typedef struct {
    Manifest *manifest;
    GTree *files; /* path in the bundle -> GBytes, without manifest.json */
} Bundle;

Bundle *bundle_new(void);
Bundle *bundle_of(Manifest *manifest);     /* takes the manifest, and has no files yet */
Bundle *bundle_copy(const Bundle *bundle); /* whose manifest lists its files */
Bundle *bundle_read(const char *folder, GError **error);
void bundle_free(Bundle *bundle);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Bundle, bundle_free)

/* These add or replace a file. The bundle takes its own reference or copy. */
void bundle_add(Bundle *bundle, const char *path, GBytes *content);
void bundle_add_text(Bundle *bundle, const char *path, const char *text);

/* These take the text. The second puts it in a region's folder. */
void bundle_take_text(Bundle *bundle, const char *path, char *text);
void bundle_take_region_text(Bundle *bundle, CodeAddress entry, const char *name, char *text);

/* These return NULL if there is no such file. */
GBytes *bundle_get(const Bundle *bundle, const char *path); /* borrowed */
char *bundle_get_text(const Bundle *bundle, const char *path);
json_t *bundle_get_json(const Bundle *bundle, const char *path); /* also NULL if it is no JSON */

/* The sorted paths that end in suffix. The strings are the bundle's. */
GPtrArray *bundle_list(const Bundle *bundle, const char *suffix);

/* "regions/0x8400/NAME". The Thumb bit is not part of it. */
char *bundle_region_path(CodeAddress entry, const char *name);

/* NAME.binhls in the working directory, for a program at some/where/NAME.elf. */
char *bundle_default_folder(const char *program);

/* Fails if bundle_write would refuse the folder, so that a command can say so before it works. */
bool bundle_check_destination(const char *folder, GError **error);

/* Whatever stops this, folder holds what it held before or the whole new bundle. */
bool bundle_write(Bundle *bundle, const char *folder, GError **error);
