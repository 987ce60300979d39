/* A phase's modulo reservation table, read back from the mapper so that it can be shown. The ARM
 * makes the same one when it maps the loop onto the same geometry. */
#pragma once

#include "hls/veal/body.h"
#include "runtime/veal/map.h"

/* Where and when one operation runs. The members of a group all have that of their CCA. */
typedef struct {
    unsigned phase, op; /* as the table numbers them, from 0 */
    CodeAddress origin;
    VealUnit kind;
    unsigned unit;           /* among those of its kind */
    unsigned start, latency; /* steps, from the start of an iteration */
} Reservation;

/* Appends those (Reservation) of a phase that fits the geometry, and was encoded from `body`. */
void reservations_add(GArray *reservations, unsigned number, const VealPhase *phase,
                      const Body *body, const VealGeometry *geometry);
