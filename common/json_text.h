/* JSON as binhls writes it. */
#pragma once

#include "common/address.h"

#include <glib.h>
#include <jansson.h>

/* A JSON string for any bytes, such as a path's or a symbol's, or JSON's null for NULL. */
json_t *json_text(const char *text);

/* "0x8400", without the Thumb bit. */
json_t *json_address(CodeAddress address);

/* The text of a file, with its last line's end. The flags are those of json_dumps(). */
char *json_file_text(const json_t *root, size_t flags);
