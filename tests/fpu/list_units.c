/* Prints the table of hls/float_units.c for units.py: one unit to a line, as JSON. */
#include "hls/float_units.h"

#include <stdio.h>

static void print_unit(FloatOperation operation)
{
    const FloatUnit *unit = float_unit(operation);
    printf("{\"module\": \"%s\", \"parameters\": \"%s\", \"kind\": %u, \"is_double\": %s, "
           "\"operands\": %u, \"operand_bits\": %u, \"result_bits\": %u, \"mode_bits\": %u, "
           "\"latency\": %u, \"area\": [%u, %u, %u]}\n",
           unit->module, unit->parameters, operation.kind, operation.is_double ? "true" : "false",
           unit->operands, unit->operand_bits, unit->result_bits, unit->mode_bits, unit->latency,
           unit->luts, unit->flip_flops, unit->multipliers);
}

int main(void)
{
    for (FloatKind kind = 0; kind < FLOAT_KINDS; kind++) {
        FloatOperation single = {.kind = kind}, previous = {.kind = kind - 1};
        if (kind > 0 && float_unit(single) == float_unit(previous))
            continue;
        print_unit(single);
        print_unit((FloatOperation){.kind = kind, .is_double = true});
    }
    return 0;
}
