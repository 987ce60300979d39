/* Rolls up a loop that a compiler or a programmer has unrolled.
 *
 * If the streams move by n times the gap between neighbouring accesses, each access belongs to one
 * of n copies of the original body, and each other operation to the latest copy that feeds it. The
 * loop is rolled only if every copy then matches the first, operation for operation. */
#pragma once

#include "hls/veal/body.h"

/* Returns the first copy as a body of its own, and sets *factor; or NULL. The result must run to
 * its end, since to stop between two copies would leave the CPU in mid-iteration. */
Body *roll_body(const Body *body, unsigned *factor);
