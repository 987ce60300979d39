/* `run --check`: each entry into a region is compared with what the original code would have done.
 * A difference fails the machine's run, with a message that names it. Nothing here takes time on
 * the machine. */
#pragma once

#include "common/manifest.h"
#include "sim/machine.h"

typedef struct Check Check;

Check *check_new(Machine *machine, const Image *original, const Manifest *manifest, GError **error);
void check_free(Check *check);

/* The core is at the region's stub, for the time given by `number`, which counts from 1. */
void check_enter(Check *check, const ManifestRegion *region, uint64_t number);

/* That entry has left the stub: by an exit of the circuit, or declined if `exit` is NULL. */
void check_leave(Check *check, const ManifestExit *exit);

/* How many instructions of the original the latest offload stood for. */
uint64_t check_instructions(const Check *check);

/* The run has ended with a fault before that entry left the stub. Fails if the original has none.
 */
bool check_fault(Check *check, GError **error);
