/* Turns a simulated program's path into a host path, and decides whether the program may have it.
 * It may read and write below the working directory and the granted folders, and read the sysroot.
 * A path is judged by where it really leads, after every `..` and symbolic link. */
#pragma once

#include "common/error.h"

typedef struct {
    GPtrArray *granted; /* canonical paths */
    char *sysroot;      /* canonical, or NULL */
    char *current;      /* the program's working directory */
} Paths;

enum {
    PATH_TO_WRITE = 1,
    PATH_KEEP_LINK = 2, /* a link in the last place is meant itself */
};

bool paths_init(Paths *paths, char *const *folders, GError **error);
void paths_clear(Paths *paths);
bool paths_set_sysroot(Paths *paths, const char *sysroot, GError **error);

/* Sets *host to a canonical path, which need not exist, and returns 0; or returns a negated errno.
 * A relative path starts at `base`, or at the working directory if that is NULL. An absolute path
 * that exists in the sysroot is read from there. */
int paths_resolve(const Paths *paths, const char *base, const char *path, unsigned flags,
                  char **host);

bool path_is_within(const char *path, const char *folder);
