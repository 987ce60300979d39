/* The steps of `binhls export`: a folder with a bundle's accelerator as AXI IP, its program, and a
 * test bench recorded from a checked run. */
#pragma once

#include "flow/export/recorder.h"
#include "flow/program.h"
#include "sim/machine.h"

/* Writes the whole folder or nothing, and replaces no file. The run is a rehearsal. Fills in
 * offloads->runs, which start out zero. */
bool export_bundle(const Program *program, const MachineOptions *run, const char *folder,
                   Offloads *offloads, GError **error);
