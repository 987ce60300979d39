/* The user's cache, $XDG_CACHE_HOME/binhls. An entry is a file or a folder, named by a hash of all
 * that goes into it. It is built in a scratch folder and renamed into place, so it is there whole
 * or not at all, and two commands that build the same one do no harm. */
#pragma once

#include "common/process.h"

/* The absolute path of a folder in the cache, or with "" of the cache itself. */
char *user_cache_path(const char *folder);

/* Whether the entry exists. If so, it counts as just used. */
bool user_cache_holds(const char *entry);

/* Creates the folder if need be. If it holds `kept` entries, removes the least recently used. */
bool user_cache_make_room(const char *folder, unsigned kept, GError **error);

/* Moves `name` out of a scratch folder that lies in the cache. */
bool user_cache_publish(const Scratch *scratch, const char *name, const char *entry,
                        GError **error);
