#include "netlists/spacers.h"

/* The 85F, the one ECP5 that has the room. Every twelfth row holds RAMs or multipliers. */
enum { FIRST_COLUMN = 2, LAST_COLUMN = 124, FIRST_ROW = 2, LAST_ROW = 93 };
enum { MEMORY_ROW = 10, ROW_PITCH = 12, LUTS_IN_TILE = 8 };

/* Smaller designs seldom need them, and larger ones would not fit between the spacers. */
enum { LEAST_LUTS = 14000, MOST_LUTS = 38000 };

bool spacers_are_wanted(const Board *board, Area area)
{
    uint64_t luts = area_lut_places(area);
    return board->family == FAMILY_ECP5 && g_str_has_suffix(board->device, "85k") &&
           luts >= LEAST_LUTS && luts <= MOST_LUTS;
}

/* Whole rows, since a carry chain runs along one. */
static bool is_spacer_row(unsigned row)
{
    unsigned after_memory = (row + ROW_PITCH - MEMORY_ROW) % ROW_PITCH;
    return after_memory == 2 || after_memory == 5 || after_memory == 7 || after_memory == 10;
}

static void fill_tile(json_t *cells, unsigned column, unsigned row)
{
    for (unsigned lut = 0; lut < LUTS_IN_TILE; lut++) {
        g_autofree char *name = g_strdup_printf("spacer_%u_%u_%u", column, row, lut);
        g_autofree char *site =
            g_strdup_printf("X%u/Y%u/SLICE%c.K%u", column, row, 'A' + lut / 2, lut % 2);
        json_object_set_new(cells, name,
                            json_pack("{ss s{ss} s{} s{}}", "type", "LUT4", "attributes", "BEL",
                                      site, "port_directions", "connections"));
    }
}

void spacers_add(json_t *module)
{
    for (unsigned row = FIRST_ROW; row <= LAST_ROW; row++)
        for (unsigned column = FIRST_COLUMN; is_spacer_row(row) && column <= LAST_COLUMN; column++)
            fill_tile(json_object_get(module, "cells"), column, row);
}
