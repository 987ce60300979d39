/* On a board, each token edge has a switch: a LUT without inputs, whose table a bitstream sets. An
 * edge is on if its switch or its register bit is. Switches are numbered through the manifest's
 * regions, and within a region by the edge's bit.
 *
 * A setting of all switches is a string with a '0' or '1' for each, switch 0 first. */
#pragma once

#include "common/manifest.h"

unsigned switches_count(const Manifest *manifest);

/* The switches' edges, as in "0x8400/c0_c2". */
GStrv switches_names(const Manifest *manifest);

/* The setting with one mask for each region, as its EDGES register would take it. */
char *switches_from_masks(const Manifest *manifest, const uint32_t *masks);

/* The setting in which just these edges are on: names with commas between, "none" or "all". */
char *switches_from_names(const Manifest *manifest, const char *list, GError **error);
