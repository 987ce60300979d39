/* The host's files, by canonical path. A private disk reads the host's files but keeps every change
 * to itself, in memory. Functions return a negated errno on failure. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <sys/stat.h>

typedef struct Disk Disk;

Disk *disk_new(bool is_private);
void disk_free(Disk *disk);

/* Returns a host descriptor. Only regular files and folders open. */
int disk_open(Disk *disk, const char *path, int flags, mode_t mode);
int disk_stat(const Disk *disk, const char *path, struct stat *status);
int disk_remove(Disk *disk, const char *path, bool is_folder);
int disk_rename(Disk *disk, const char *from, const char *to);
int disk_make_folder(Disk *disk, const char *path, mode_t mode);

/* The sorted names in a folder. */
GPtrArray *disk_list(const Disk *disk, const char *path);

/* Adds a private disk's changes to a checksum. */
void disk_digest(const Disk *disk, GChecksum *checksum);

/* The result of a host call, with -1 turned into the negated errno. */
gssize host_result(gssize result);
