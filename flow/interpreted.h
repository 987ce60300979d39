/* An engine that runs a bundle's dataflow graphs in place of its Verilog. It takes no time, so its
 * cycle counts mean nothing. When the circuit and the ARM code differ, it tells which stage is
 * wrong: if it agrees with the ARM code, the fault lies in scheduling or Verilog. */
#pragma once

#include "common/bundle.h"
#include "sim/accelerator/engine.h"

Engine *interpreted_engine_new(const Bundle *bundle, GError **error);
