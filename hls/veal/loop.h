/* The static half of the loop accelerator's translator: from a region to a loop table. This file
 * holds the order of the passes. */
#pragma once

#include "hls/hardware.h"
#include "runtime/veal/map.h"

typedef struct {
    Hardware hardware;
    Graph *graph;
    GByteArray *table;    /* VealLoop and its phases */
    char *launch;         /* as in Offload */
    GArray *mappings;     /* VealMapping: of each phase, on the platform's geometry */
    GArray *reservations; /* Reservation: of all phases, likewise */
    unsigned float_operations;
    /* What it needs of the runtime's data, in words. */
    unsigned code_words, workspace_words, scratch_words;
} TabledLoop;

/* Needs the analysis. */
bool tabled_loop_build(TabledLoop *loop, const HardwareOptions *options, GError **error);
void tabled_loop_clear(TabledLoop *loop);

/* What keeps a phase's interval from being shorter. */
char *tabled_loop_limit(const TabledLoop *loop, unsigned phase);
