/* Lines a body's operations up for fission, and tells where the line may be cut.
 *
 * Ensures: an operation depends on none beyond the next cut, not even from an earlier iteration;
 *          whatever can end the loop lies before the first cut after 0; no double crosses a cut. */
#pragma once

#include "hls/veal/body.h"

typedef struct {
    GArray *ops;  /* unsigned, by place */
    GArray *cuts; /* unsigned: the places at which a phase may begin or end, ascending */

    /* By operation. */
    bool *is_free;   /* a leaf, or a load that any phase can make for itself: it has no place */
    unsigned *place; /* or NO_OP */
    unsigned *last_use[2]; /* the last place that reads its value, and its carried value; or 0 */
} Line;

Line line_up(const Body *body);
void line_clear(Line *line);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Line, line_clear)
