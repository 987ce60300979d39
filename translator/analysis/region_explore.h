/* The first half of building a region: following control flow from the entry. */
#pragma once

#include "translator/analysis/region.h"

/* Blocks of at most one step each, in no particular order but that the first leads to the entry.
 * With a profile they have weights and cycles. */
bool region_explore(Region *region, const RegionRequest *request, GError **error);
