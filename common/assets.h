/* The RTL library, the runtime and the platform files are linked into the executable, so that it
 * works from any folder, installed or not. */
#pragma once

#include <glib.h>

/* The text of a file, by its path in the source tree, or NULL. Valid for the whole run. */
const char *asset_text(const char *path);

/* The sorted paths of all files below a folder such as "rtl". */
GPtrArray *asset_list(const char *folder);
