/* One floating-point unit as Verilog, whether a region has it or all regions share it.
 *
 * An instance NAME reads the vector NAME_operands, which is {mode, c, b, a}, and drives
 * NAME_results, which is {exceptions, result}. */
#pragma once

#include "hls/circuit/area.h"
#include "hls/float_units.h"

#include <glib.h>

/* A set of kinds of unit. */
typedef uint32_t FloatKinds;

FloatKinds float_kind_of(FloatOperation operation);
const FloatUnit *float_first_unit(FloatKinds kinds);

unsigned float_operands_bits(const FloatUnit *unit);
unsigned float_results_bits(const FloatUnit *unit);

/* The name of the instance that regions share: "shared_add_32". */
const char *float_shared_name(const FloatUnit *unit);

/* Declares its two vectors. */
void float_instance_declare(const FloatUnit *unit, const char *name, GString *out);

/* `is_registered` puts a register before it, which adds a cycle. `timing` connects its ports
 * clk_i and advance_i. */
void float_instance_print(const FloatUnit *unit, const char *name, bool is_registered,
                          const char *timing, GString *out);
AreaEstimate float_instance_area(const FloatUnit *unit, bool is_registered);
