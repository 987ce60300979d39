/* Counts the misses of a paged placement by following the trace, as the manager would. */
#pragma once

#include "translator/spm/solver.h"
#include "translator/spm/units.h"

typedef struct SpmReplay SpmReplay;

SpmReplay *spm_replay_new(const SpmProgram *program, const SpmUnits *units);
void spm_replay_free(SpmReplay *replay);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SpmReplay, spm_replay_free)

/* Fills in the loads of each unit over the whole of the training runs. For a unit that is not
 * paged, they are those that it would have if it alone were added. */
void spm_replay_loads(const SpmReplay *replay, const SpmSolution *solution, double *loads);
