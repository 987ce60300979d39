/* An engine whose circuits run on a board. The simulator's memory stays the only one: the board
 * fetches lines from it, and writes back the bytes that it has stored to. */
#pragma once

#include "common/manifest.h"
#include "sim/accelerator/engine.h"

/* Loads a bitstream with these switches on: one mask for each region, as EDGES takes it. */
typedef bool SwitchLoader(void *data, const uint32_t *masks, GError **error);

typedef struct {
    const char *port;
    uint64_t baud;
    SwitchLoader *load_switches; /* NULL to switch edges by register */
    void *data;
    GDestroyNotify free_data; /* or NULL; called even if the engine cannot be made */
} BoardLinkOptions;

/* Fails unless the board holds this manifest's accelerator. The manifest and the port's name must
 * outlive the engine. */
Engine *engine_board_new(const Manifest *manifest, const BoardLinkOptions *options, GError **error);
