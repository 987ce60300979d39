/* The steps of `binhls synth`. Both kinds take the bundle that was read from `folder`, and write it
 * back with more in netlists/, whole or not at all. What earlier runs left there stays. */
#pragma once

#include "netlists/routing.h"
#include "netlists/synthesis.h"

/* Returns the bundle's Netlists, the template first. */
GArray *synth_bundle(Bundle *bundle, const char *folder, Progress *progress, GError **error);

/* Fills netlists/BOARD/, and returns its summary.json. A design that does not fit or misses the
 * board's clock is refused. */
json_t *synth_for_board(Bundle *bundle, const char *folder, const Board *board, unsigned seed,
                        Progress *progress, GError **error);
