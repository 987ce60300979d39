/* Text files that people write: region lists, platform files and board files. */
#pragma once

#include "common/error.h"

enum { TEXT_FILE_MAX_BYTES = 1 << 20 };

/* The file as valid UTF-8, without a byte order mark. It may be a pipe. */
char *text_file_read(const char *path, GError **error);

/* Splits at the line ends of any system. */
char **text_file_lines(const char *text);

/* A copy without space at its ends, in which what editors leave unseen has become a plain space:
 * no-break and zero-width spaces, and byte order marks. */
char *text_trimmed(const char *text);
