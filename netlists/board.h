/* A development board, as its file describes it. docs/boards.md explains the keys. */
#pragma once

#include "common/error.h"
#include "netlists/area.h"

typedef enum { FAMILY_ECP5, FAMILY_ICE40 } Family;

/* How a bitstream can switch token edges. */
typedef enum { RECONFIGURE_WHOLE, RECONFIGURE_PARTIAL, RECONFIGURE_WARM_BOOT } Reconfiguration;

typedef struct {
    char *name;
    Family family;
    char *device, *package, *speed; /* as nextpnr names them; an iCE40 has no speed */
    Reconfiguration reconfiguration;
    Area room; /* what the shell, the cache, the link and routing leave for regions */
    uint64_t oscillator_hz, clock_hz;
    struct {
        char *clock, *uart_rx, *uart_tx, *led;
        char *button; /* an iCE40's, low while pressed */
    } pins;
    uint64_t baud, cache_bytes;
    char **openfpgaloader, **openocd; /* the arguments that choose the cable, or NULL */
} Board;

/* Looks for NAME.ini among the user's boards and then the built-in ones. Anything that holds a
 * slash or ends in .ini is a file. */
Board *board_load(const char *name_or_file, GError **error);

/* Fails, saying why, unless the board takes partial bitstreams. */
bool board_require_partials(const Board *board, GError **error);

void board_free(Board *board);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Board, board_free)
