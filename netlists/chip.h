/* What goes into a board's FPGA: a bundle's accelerator, the board design round it, and the
 * family's top module with the clock, the reset and the switches. */
#pragma once

#include "common/design.h"
#include "netlists/family.h"

#define CHIP_TOP_MODULE "chip"

typedef struct {
    const Board *board;
    const FamilyFlow *family;
    Design *design;
    char *constraints;
    char *synthesis; /* the family's commands, and those that this design adds */
} Chip;

/* Borrows the board. */
Chip *chip_new(const Bundle *bundle, const Board *board, GError **error);

/* Differs if a bitstream would: by the Verilog, the pins or the device. */
char *chip_hash(const Chip *chip);

void chip_free(Chip *chip);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Chip, chip_free)
