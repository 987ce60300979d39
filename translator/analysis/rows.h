/* Rows of an array whose pitch is only known at run time: ranges at p, p + w, p + 2w and so on.
 * One range round them all is far cheaper to test than each of them. */
#pragma once

#include "translator/analysis/ranges.h"

/* Looks among `count` ranges for rows of the same array as `ranges[first]`, of which there have to
 * be a few: two ranges that differ by some value may be different arrays. If there are, marks them
 * in `is_row`, by index, and returns the range round them. */
Range rows_join(Induction *induction, const Range *ranges, unsigned count, unsigned first,
                bool *is_row);
