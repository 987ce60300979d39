/* What `binhls run` says after a run, on standard error. */
#pragma once

#include "flow/program.h"
#include "flow/run/run.h"

/* original_cycles is 0 if the original was not timed. */
void run_summary_print(const Program *program, const RunResult *result, uint64_t original_cycles);

void run_summary_print_check(const RunResult *result);
