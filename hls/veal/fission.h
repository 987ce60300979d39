/* Loop fission, for a body that exceeds the accelerator's streams, interval or registers.
 *
 * The operations are put in a line (line.h), which is cut into phases where that costs least. Each
 * phase runs a strip of iterations before the next starts, and hands values on through streams in a
 * scratch memory. The later phases run as many iterations as the first has completed. */
#pragma once

#include "hls/veal/table.h"

/* The phases (Body), or NULL if no cuts make it fit. Sets *scratch_words. */
GPtrArray *fission_split(const Body *body, VealHints hints, const VealGeometry *geometry,
                         unsigned *scratch_words);
