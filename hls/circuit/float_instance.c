#include "hls/circuit/float_instance.h"

enum { EXCEPTION_BITS = 5 };

static const FloatUnit *unit_of_bit(unsigned bit)
{
    return float_unit((FloatOperation){.kind = bit / 2, .is_double = bit % 2});
}

FloatKinds float_kind_of(FloatOperation operation)
{
    unsigned bit = 0;
    while (unit_of_bit(bit) != float_unit(operation))
        bit++;
    return 1U << bit;
}

const FloatUnit *float_first_unit(FloatKinds kinds)
{
    return unit_of_bit((unsigned)__builtin_ctz(kinds));
}

unsigned float_operands_bits(const FloatUnit *unit)
{
    return unit->operands * unit->operand_bits + unit->mode_bits;
}

unsigned float_results_bits(const FloatUnit *unit)
{
    return unit->result_bits + EXCEPTION_BITS;
}

const char *float_shared_name(const FloatUnit *unit)
{
    g_autofree char *name = g_strdup_printf("shared_%s_%u", unit->module + strlen("fpu_"),
                                            MAX(unit->operand_bits, unit->result_bits));
    return g_intern_string(name);
}

void float_instance_declare(const FloatUnit *unit, const char *name, GString *out)
{
    g_string_append_printf(out, "  logic [%u:0] %s_operands;\n  logic [%u:0] %s_results;\n",
                           float_operands_bits(unit) - 1, name, float_results_bits(unit) - 1, name);
}

void float_instance_print(const FloatUnit *unit, const char *name, bool is_registered,
                          const char *timing, GString *out)
{
    unsigned bits = float_operands_bits(unit);
    const char *source = is_registered ? "held" : "operands";
    if (is_registered)
        g_string_append_printf(out,
                               "  logic [%u:0] %s_held;\n"
                               "  fpu_delay #(.WIDTH(%u)) %s_register (\n"
                               "    %s, .value_i(%s_operands), .value_o(%s_held)\n  );\n",
                               bits - 1, name, bits, name, timing, name, name);
    g_string_append_printf(out, "  %s #(%s) %s (\n    %s,\n", unit->module, unit->parameters, name,
                           timing);
    for (unsigned i = 0; i < unit->operands; i++)
        g_string_append_printf(out, "    .%c_i(%s_%s[%u+:%u]),\n", 'a' + i, name, source,
                               i * unit->operand_bits, unit->operand_bits);
    if (unit->mode_bits)
        g_string_append_printf(out, "    .mode_i(%s_%s[%u-:%u]),\n", name, source, bits - 1,
                               unit->mode_bits);
    g_string_append_printf(
        out, "    .result_o(%s_results[0+:%u]),\n    .exceptions_o(%s_results[%u+:%d])\n  );\n",
        name, unit->result_bits, name, unit->result_bits, EXCEPTION_BITS);
}

AreaEstimate float_instance_area(const FloatUnit *unit, bool is_registered)
{
    return (AreaEstimate){.luts = unit->luts,
                          .flip_flops =
                              unit->flip_flops + (is_registered ? float_operands_bits(unit) : 0),
                          .multipliers = unit->multipliers};
}
