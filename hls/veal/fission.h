/* Loop fission, for a body that exceeds the accelerator's streams, interval or registers.
 *
 * The operations are lined up so that each comes after all that it depends on, with the members of
 * a recurrence together, and the line is cut into phases. Each phase runs a strip of iterations
 * before the next starts, and hands values on through streams in a scratch memory. Whatever can end
 * the loop is in the first phase, and the others run as many iterations as that completed. */
#pragma once

#include "hls/veal/table.h"

/* The phases (Body), or NULL if no cuts make it fit. Sets *scratch_words. */
GPtrArray *fission_split(const Body *body, VealHints hints, const VealGeometry *geometry,
                         unsigned *scratch_words);
