#pragma once

#include "translator/analysis/region.h"

/* With a profile, derives how often the region is entered and each exit is taken. Without one,
 * guesses all weights and cycles from the shape of the code. */
void weights_complete(Region *region);
