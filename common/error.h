/* A function that can fail takes a GError and returns false or NULL. The message is the one the
 * user reads: it names the cause and, where there is one, the next step. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* Sets *error and returns false, so that a failure is one statement. */
bool fail(GError **error, const char *format, ...) G_GNUC_PRINTF(2, 3);
