/* The result of a run as JSON. docs/commands.md explains the keys. */
#pragma once

#include "flow/run/run.h"

/* The text of `run --stats`. original_cycles is 0 if it was not measured. */
char *run_statistics(const Bundle *bundle, const RunResult *result, int exit_status,
                     uint64_t original_cycles);
