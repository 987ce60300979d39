/* One HTML page about a program or a bundle. The page is the files of flow/report/ and one JSON
 * value, from which its script draws everything. Nothing of the user's ever becomes markup. */
#pragma once

#include "flow/program.h"
#include "sim/machine.h"

typedef struct {
    const MachineOptions *run;   /* the run to measure, or NULL for none */
    char *const *source_folders; /* where source files may be read; NULL-terminated, or NULL */
} ReportOptions;

/* Fails unless the path is free, or holds an earlier report, and lies outside the bundle. */
bool report_check_destination(const Program *program, const char *path, GError **error);

/* The page's text. Appends to `warnings` (char *) what it says about a run that went wrong. */
char *report_page(const Program *program, const ReportOptions *options, GPtrArray *warnings,
                  GError **error);
