/* The INI syntax of platform files and board files.
 *
 * A comment runs from a # or a ; outside quotes. Names take any letter case, and - for _. */
#pragma once

#include "common/error.h"

/* `name` is SECTION.KEY in lower case. */
typedef bool IniSetter(void *target, const char *name, const char *value, GError **error);

/* An error names `origin` and the line. A key may be repeated only with the same value. */
bool ini_read(const char *text, const char *origin, IniSetter *set, void *target, GError **error);

/* Takes SECTION.KEY=VALUE, as typed on a command line. */
bool ini_assign(const char *text, IniSetter *set, void *target, GError **error);
