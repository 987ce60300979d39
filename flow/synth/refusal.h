/* Whether a board can take a design, and if not, what to do about it. */
#pragma once

#include "netlists/routing.h"

/* Fails if the design does not fit or misses the board's clock, naming the regions to drop. */
bool synth_accepts(const Routing *routing, const Manifest *manifest, const Board *board,
                   GError **error);
