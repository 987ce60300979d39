/* The steps of `binhls program`: loading what `synth --board` built, through openFPGALoader or
 * OpenOCD. */
#pragma once

#include "flow/program.h"
#include "netlists/board.h"

typedef enum { LOADER_DEFAULT, LOADER_OPENFPGALOADER, LOADER_OPENOCD } LoaderTool;

typedef struct {
    LoaderTool tool;
    bool dry_run;                      /* does everything but run the loader */
    void (*show)(const char *command); /* sees each of the loader's commands, or is NULL */
} LoaderOptions;

typedef struct Loader Loader;

/* Fails unless the program is a bundle whose bitstreams for this board are up to date. Borrows the
 * program and the board. */
Loader *loader_open(const Program *program, const Board *board, const LoaderOptions *options,
                    GError **error);

/* Loads the whole chip, with every switch off. */
bool loader_load_base(const Loader *loader, GError **error);

/* Turns on just these switches, named as for switches_from_names. A chip with partial bitstreams
 * keeps running, and a chip with warm boot gets a whole new image. */
bool loader_load_edges(const Loader *loader, const char *list, GError **error);

/* The same with a mask for each region, and only by a partial bitstream. */
bool loader_set_edges(const Loader *loader, const uint32_t *masks, GError **error);

void loader_free(Loader *loader);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Loader, loader_free)
