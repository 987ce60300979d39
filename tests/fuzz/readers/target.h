/* What the libFuzzer targets share. Each feeds one reader, and aborts if its result is unsound. */
#pragma once

#include "common/error.h"

#include <stdint.h>
#include <sys/mman.h>
#include <unistd.h>

/* NOLINTNEXTLINE(readability-identifier-naming): libFuzzer chooses the name. */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* A reader either succeeds or says why not. */
static inline bool target_succeeded(bool succeeded, const GError *error)
{
    g_assert(succeeded ? !error : error && *error->message);
    return succeeded;
}

/* The path of a file that holds the input until the next call. */
static inline const char *target_file(const uint8_t *data, size_t size)
{
    static int file;
    static char path[32];
    if (!file) {
        file = memfd_create("input", 0);
        g_snprintf(path, sizeof path, "/dev/fd/%d", file);
    }
    if (ftruncate(file, 0) != 0 || pwrite(file, data, size, 0) != (gssize)size)
        g_error("cannot write %s", path);
    return path;
}
