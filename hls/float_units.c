/* tests/cli/fpu.bats holds the ports, modes and latencies to the Verilog, and
 * tests/long/fpu_netlists.bats the areas. */
#include "hls/float_units.h"

#define SINGLE ".EXPONENT(8), .FRACTION(23)"
#define DOUBLE ".EXPONENT(11), .FRACTION(52)"
#define TO_SINGLE ", .RESULT_EXPONENT(8), .RESULT_FRACTION(23)"
#define TO_DOUBLE ", .RESULT_EXPONENT(11), .RESULT_FRACTION(52)"

enum { ADD, MULTIPLY, FUSED, DIVIDE, ROOT, COMPARE, RESIZE, FROM_INTEGER, TO_INTEGER, UNITS };
enum { MODE_SIGNED = 1 << 6, MODE_ROUNDS = 1 << 7 };

/* For singles, and then for doubles. */
static const FloatUnit units[UNITS][2] = {
    [ADD] = {{"fpu_add", SINGLE, 2, 32, 32, 1, 2, 667, 103, 0},
             {"fpu_add", DOUBLE, 2, 64, 64, 1, 3, 1408, 278, 0}},
    [MULTIPLY] = {{"fpu_multiply", SINGLE, 2, 32, 32, 0, 2, 599, 152, 4},
                  {"fpu_multiply", DOUBLE, 2, 64, 64, 0, 3, 1498, 540, 9}},
    [FUSED] = {{"fpu_fused", SINGLE, 3, 32, 32, 0, 4, 1614, 392, 4},
               {"fpu_fused", DOUBLE, 3, 64, 64, 0, 5, 3862, 1017, 9}},
    [DIVIDE] = {{"fpu_divide", SINGLE, 2, 32, 32, 0, 8, 1154, 695, 7},
                {"fpu_divide", DOUBLE, 2, 64, 64, 0, 13, 2822, 2068, 17}},
    [ROOT] = {{"fpu_root", SINGLE, 1, 32, 32, 0, 8, 720, 642, 6},
              {"fpu_root", DOUBLE, 1, 64, 64, 0, 12, 2052, 1905, 18}},
    [COMPARE] = {{"fpu_compare", SINGLE, 2, 32, 4, 1, 1, 90, 5, 0},
                 {"fpu_compare", DOUBLE, 2, 64, 4, 1, 1, 176, 5, 0}},
    [RESIZE] = {{"fpu_widen", SINGLE TO_DOUBLE, 1, 32, 64, 0, 1, 163, 36, 0},
                {"fpu_narrow", DOUBLE TO_SINGLE, 1, 64, 32, 0, 2, 263, 81, 0}},
    [FROM_INTEGER] = {{"fpu_from_integer", SINGLE, 1, 32, 32, 7, 2, 338, 81, 0},
                      {"fpu_from_integer", DOUBLE, 1, 32, 64, 7, 2, 321, 93, 0}},
    [TO_INTEGER] = {{"fpu_to_integer", SINGLE, 1, 32, 32, 8, 2, 293, 69, 0},
                    {"fpu_to_integer", DOUBLE, 1, 64, 32, 8, 2, 323, 79, 0}},
};

static const struct {
    unsigned unit, mode;
} kinds[FLOAT_KINDS] = {
    [FLOAT_ADD] = {ADD, 0},
    [FLOAT_SUBTRACT] = {ADD, 1},
    [FLOAT_MULTIPLY] = {MULTIPLY, 0},
    [FLOAT_FUSED] = {FUSED, 0},
    [FLOAT_DIVIDE] = {DIVIDE, 0},
    [FLOAT_ROOT] = {ROOT, 0},
    [FLOAT_COMPARE] = {COMPARE, 0},
    [FLOAT_COMPARE_SIGNALLING] = {COMPARE, 1},
    [FLOAT_RESIZE] = {RESIZE, 0},
    [FLOAT_FROM_SIGNED] = {FROM_INTEGER, MODE_SIGNED},
    [FLOAT_FROM_UNSIGNED] = {FROM_INTEGER, 0},
    [FLOAT_TRUNCATE_SIGNED] = {TO_INTEGER, MODE_SIGNED},
    [FLOAT_TRUNCATE_UNSIGNED] = {TO_INTEGER, 0},
    [FLOAT_ROUND_SIGNED] = {TO_INTEGER, MODE_ROUNDS | MODE_SIGNED},
    [FLOAT_ROUND_UNSIGNED] = {TO_INTEGER, MODE_ROUNDS},
};

const FloatUnit *float_unit(FloatOperation operation)
{
    return &units[kinds[operation.kind].unit][operation.is_double];
}

unsigned float_unit_mode(FloatOperation operation)
{
    return kinds[operation.kind].mode | operation.fraction_bits;
}
