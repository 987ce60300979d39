/* A simulated program's open files, shared by Linux and semihosting. Functions take the program's
 * descriptors and the host's O_* flags, and return a negated errno on failure.
 *
 * The standard streams always look like pipes, so that the C library buffers alike, and the run
 * takes the same cycles, wherever they lead. */
#pragma once

#include "sim/host/disk.h"
#include "sim/host/paths.h"
#include "sim/machine.h"

enum { FILES_MAX_OPEN = 256 };

typedef enum {
    FILE_ON_DISK,
    FILE_INPUT,
    FILE_OUTPUT,
    FILE_ERROR_OUTPUT,
    FILE_NULL,
    FILE_ZERO,
    FILE_RANDOM,
    FILE_ACCELERATOR,
    FILE_SCRATCHPAD,
} FileKind;

/* Reference counted: duplicated descriptors share one. */
typedef struct {
    FileKind kind;
    int flags;
    int host;         /* for FILE_ON_DISK, like the next two */
    char *path;       /* canonical */
    GPtrArray *names; /* of a folder, once it is being listed */
    unsigned listed;
} File;

/* The start of a stream, and a checksum of all of it. */
typedef struct {
    GByteArray *start;
    GChecksum *checksum;
} Capture;

typedef struct {
    Paths paths;
    Disk *disk;
    File *open[FILES_MAX_OPEN];
    const MachineOptions *options;
    size_t input_offset;
    GRand *random;
    Capture output, error_output; /* of a rehearsal */
    uint64_t private_bytes;       /* that a rehearsal has added to files */
    char *denial;                 /* as in MachineResult */
    char *missing_library;        /* the same, if the latest one that was sought is not there */
    bool reader_left;             /* a standard stream has turned out to be a broken pipe */
} Files;

Files *files_new(const MachineOptions *options, GError **error);
void files_free(Files *files);

File *files_get(const Files *files, int descriptor); /* or NULL */

/* `base` is as for paths_resolve(). */
int files_open(Files *files, const char *base, const char *path, int flags, mode_t mode);
int files_open_bytes(Files *files, const void *bytes, size_t size);
int files_close(Files *files, int descriptor);

/* To the lowest free descriptor from `lowest` on. */
int files_duplicate(Files *files, int descriptor, int lowest);

gssize files_read(Files *files, int descriptor, void *buffer, size_t size);
gssize files_write(Files *files, int descriptor, const void *buffer, size_t size);
off_t files_seek(Files *files, int descriptor, off_t offset, int whence);
int files_truncate(Files *files, int descriptor, off_t size);

/* These give only a type, rights, a size, and a number that is the same in every run. */
int files_stat(const Files *files, int descriptor, struct stat *status);
int files_stat_path(const Files *files, const char *base, const char *path, bool keep_link,
                    struct stat *status);

int files_remove(Files *files, const char *base, const char *path, bool is_folder);
int files_rename(Files *files, const char *from_base, const char *from, const char *to_base,
                 const char *to);

/* The same bytes in every run. */
void files_random(Files *files, void *buffer, size_t size);

/* A digest of all that a rehearsal wrote. */
char *files_effects(const Files *files);
