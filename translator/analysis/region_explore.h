/* The first half of building a region: following control flow from the entry. */
#pragma once

#include "translator/analysis/region.h"

/* Blocks of at most one step each, in no particular order but that the first leads to the entry.
 * With a profile they have weights and cycles. */
bool region_explore(Region *region, const RegionRequest *request, GError **error);

/* Stops at the first way back to the entry, which leaves blocks unfinished. False if there is none.
 */
bool region_explore_until_round(Region *region, const RegionRequest *request);
