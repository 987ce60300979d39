/* The parts of the JSON value that a report's script reads. */
#pragma once

#include "flow/report.h"

#include <jansson.h>

/* Profiles the original and runs the bundle, both as rehearsals, and adds "profile" and "run". */
bool report_add_runs(json_t *root, const Program *program, const MachineOptions *run,
                     GPtrArray *warnings, GError **error);

/* Adds what the bundle holds: "manifest", "regions", "scratchpad", "heap" and "synthesis". */
void report_add_bundle(json_t *root, const Program *program, char *const *source_folders);

/* Any bytes as a string, and NULL as null. */
static inline json_t *report_text(const char *text)
{
    g_autofree char *valid = text ? g_utf8_make_valid(text, -1) : NULL;
    return valid ? json_string(valid) : json_null();
}
