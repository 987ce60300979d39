/* An engine that runs a bundle's dataflow graphs in place of its Verilog. Each pass through a
 * hyperblock takes one cycle, so its cycle counts mean little. When the circuit and the ARM code
 * differ, it tells which stage is wrong: if it agrees with the ARM code, the fault lies in
 * memory order, scheduling or Verilog. */
#pragma once

#include "common/bundle.h"
#include "sim/accelerator/engine.h"

Engine *interpreted_engine_new(const Bundle *bundle, GError **error);
