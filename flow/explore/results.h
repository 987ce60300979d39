/* What a sweep has measured: results.jsonl, with one line for each point, in any order. Lines are
 * only ever appended, so a sweep can stop at any time, and other machines can add theirs. */
#pragma once

#include "common/error.h"

#include <jansson.h>

/* An object that maps keys to results. It leaves out a line that was cut short. */
json_t *results_read(const char *folder, GError **error);

/* A new line, with its end. */
char *results_format(const json_t *result);

bool results_append(const char *folder, const json_t *result, GError **error);
