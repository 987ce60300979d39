/* A finished sweep as sweep.csv, a plot for each resource, and area.svg. */
#pragma once

#include "flow/explore/sweep.h"

/* The geometric mean over the programs. */
double sweep_report_speedup(const SweepVariant *variant, const json_t *results);
json_int_t sweep_report_luts(const SweepVariant *variant, const json_t *results);

bool sweep_report_write(const Sweep *sweep, const json_t *results, const char *folder,
                        GError **error);
