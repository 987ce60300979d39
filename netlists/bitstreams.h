/* The bitstreams that a bundle keeps for a board, in netlists/BOARD/. */
#pragma once

#include "netlists/board.h"
#include "netlists/step.h"

/* The router's text, from which `program` packs any other setting of the switches. */
#define BITSTREAMS_LAYOUT "layout.txt"

/* "netlists/BOARD/NAME" */
char *bitstreams_path(const Board *board, const char *name);

/* The name of the file that loads the whole chip, with every switch off. */
const char *bitstreams_base_name(const Board *board);

/* Adds the base bitstream and the usual partials or images to the bundle, and their sizes to the
 * summary. */
bool bitstreams_add(Bundle *bundle, const Board *board, const char *layout, json_t *summary,
                    Progress *progress, GError **error);
