/* Lays a few operations out on a CCA: four rows of 6, 4, 3 and 2 cells. A row reads only the one
 * before it, the first reads the four inputs, and the last gives the two outputs. The second and
 * the fourth do only logic. A cell that ORs a value with itself passes it on. */
#pragma once

#include "runtime/veal/hinter.h"

typedef struct {
    uint8_t ops[VEAL_CCA_CELLS]; /* ascending, which puts operands first */
    unsigned count;
} Members;

/* Fills in a group, or fails. `user_counts` tells by operation how many operands name it. */
bool cells_lay_out(const Hinter *hinter, const Members *members, const uint8_t *user_counts,
                   VealGroup *group);
