/* The parts of the JSON value that a report's script reads. */
#pragma once

#include "common/json_text.h"
#include "flow/report/report.h"

/* Profiles the original and runs the bundle, both as rehearsals, and adds "profile" and "run". */
bool report_add_runs(json_t *root, const Program *program, const MachineOptions *run,
                     GPtrArray *warnings, GError **error);

/* Adds what the bundle holds: "manifest", "regions", "scratchpad", "heap" and "synthesis". */
void report_add_bundle(json_t *root, const Program *program, char *const *source_folders);
