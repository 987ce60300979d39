/* The way back from netlists to Verilog, so that what Yosys built can be simulated. */
#pragma once

#include "common/design.h"

/* Plugs the partials into the template, as `synth` left them in the bundle's folder. `source` is
 * the design that they were built from. The result has the same top module, and can take its
 * place. */
Design *gates_design(const Design *source, const char *folder, GError **error);
