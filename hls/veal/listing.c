#include "hls/veal/listing.h"

#include "runtime/veal/hints.h"

static const char *code_name(unsigned code, uint32_t detail)
{
    static const char *const float_names[][2] = {
        [VEAL_FLOAT_ADD] = {"fadd", "fsub"},
        [VEAL_FLOAT_MULTIPLY] = {"fmul"},
        [VEAL_FLOAT_COMPARE] = {"fcmp", "fcmpe"},
        [VEAL_FLOAT_RESIZE] = {"fresize"},
        [VEAL_FLOAT_FROM_INTEGER] = {"itof"},
        [VEAL_FLOAT_TO_INTEGER] = {"ftoi"},
        [VEAL_FLOAT_FUSED] = {"fma"},
        [VEAL_FLOAT_DIVIDE] = {"fdiv"},
        [VEAL_FLOAT_ROOT] = {"fsqrt"},
        [VEAL_FLOAT_JOIN] = {"join"},
        [VEAL_FLOAT_HIGH] = {"high"},
    };
    static const char *const names[] = {
        [VEAL_OP_AND] = "and",
        [VEAL_OP_OR] = "or",
        [VEAL_OP_XOR] = "xor",
        [VEAL_OP_ADD] = "add",
        [VEAL_OP_SUB] = "sub",
        [VEAL_OP_EQ] = "eq",
        [VEAL_OP_ULT] = "ult",
        [VEAL_OP_SLT] = "slt",
        [VEAL_OP_SHL] = "shl",
        [VEAL_OP_SHR] = "shr",
        [VEAL_OP_SAR] = "sar",
        [VEAL_OP_ROR] = "ror",
        [VEAL_OP_SELECT] = "select",
        [VEAL_OP_CLZ] = "clz",
        [VEAL_OP_EXTEND_BYTE] = "extend.1",
        [VEAL_OP_EXTEND_HALF] = "extend.2",
        [VEAL_OP_MUL] = "mul",
        [VEAL_OP_UMULH] = "umulh",
        [VEAL_OP_SMULH] = "smulh",
        [VEAL_OP_UDIV] = "udiv",
        [VEAL_OP_SDIV] = "sdiv",
        [VEAL_LOAD] = "load",
        [VEAL_STORE] = "store",
        [VEAL_DECIDE] = "decide",
        [VEAL_CONSTANT] = "constant",
        [VEAL_INVARIANT] = "invariant",
    };
    return code == VEAL_FLOAT
               ? float_names[veal_float_operation(detail)][detail >> VEAL_DETAIL_MODE & 1]
               : names[code];
}

static void print_op(const VealPhase *phase, unsigned index, GString *out)
{
    const VealOp *op = &veal_ops(phase)[index];
    bool accesses = op->code == VEAL_LOAD || op->code == VEAL_STORE;
    g_string_append_printf(out, "  %%%u = %s", index, code_name(op->code, op->detail));
    if (op->code == VEAL_FLOAT && op->detail >> VEAL_DETAIL_DOUBLE & 1)
        g_string_append(out, ".8");
    if (accesses)
        g_string_append_printf(out, ".%u%s", 1U << (op->detail >> VEAL_DETAIL_SIZE & 3),
                               op->detail >> VEAL_DETAIL_SIGNED & 1 ? "s" : "");
    for (unsigned i = 0; i < VEAL_OPERANDS; i++)
        if (op->in[i] != VEAL_NONE)
            g_string_append_printf(out, " %s%%%u", op->carried >> i & 1 ? "previous " : "",
                                   op->in[i]);
    if (op->code == VEAL_CONSTANT)
        g_string_append_printf(out, " 0x%x", op->number);
    if (op->argument)
        g_string_append_printf(out, ", %s word %u", op->is_result ? "from and to" : "from",
                               op->argument);
    if (accesses)
        g_string_append_printf(out, ", offset %d, stride %s%d", (int32_t)op->number,
                               op->stride_argument ? "word " : "",
                               op->stride_argument ? op->stride_argument : (int32_t)op->stride);
    else if (op->high_argument)
        g_string_append_printf(out, " and %u", op->high_argument);
    if (op->code == VEAL_FLOAT && op->detail >> VEAL_DETAIL_RAISES & 1)
        g_string_append_printf(out, ", raising into word %u", phase->exceptions);
    if (op->detail >> VEAL_DETAIL_NEGATED & 1)
        g_string_append(out, ", negated");
    g_string_append_c(out, '\n');
}

/* A group shows its place in the order of sizes, and its members. */
static void print_task(const VealTask *task, GString *out)
{
    if (task->unit != VEAL_UNIT_CCA) {
        g_string_append_printf(out, task->unit == VEAL_UNIT_NONE ? " gate" : " %%%u", task->out[0]);
        return;
    }
    g_string_append_printf(out, " (group %u:", task->least_groups);
    for (const VealTask *member = veal_next_task(task); member != veal_task_beyond(task);
         member = veal_next_task(member))
        print_task(member, out);
    g_string_append_c(out, ')');
}

static void print_hints(const VealPhase *phase, GString *out)
{
    Hints hints;
    hints_get(&hints, phase, NULL);
    g_string_append(out, "  agenda");
    for (const VealTask *task = hints.agenda; task != hints.end; task = veal_task_beyond(task))
        print_task(task, out);
    g_string_append(out, "\n  recurrence, by groups in use:");
    for (unsigned used = 0; used <= hints.group_count; used++)
        g_string_append_printf(out, " %u", hints_recurrence(&hints, used));
    g_string_append_c(out, '\n');
}

char *listing_of_table(const GByteArray *table)
{
    const VealLoop *loop = (const VealLoop *)table->data;
    GString *out = g_string_new(NULL);
    const VealPhase *phase = (const VealPhase *)(loop + 1);
    for (unsigned p = 0; p < loop->phase_count; p++, phase = veal_next_phase(phase)) {
        g_string_append_printf(out, "phase %u\n", p + 1);
        for (unsigned index = 0; index < phase->value_count; index++)
            print_op(phase, index, out);
        for (const VealOrder *order = veal_orders(phase);
             order < veal_orders(phase) + phase->order_count; order++)
            g_string_append_printf(out, "  order %%%u before %%%u at distance %u\n", order->earlier,
                                   order->later, order->distance);
        if (phase->hints == VEAL_HINTS_STATIC)
            print_hints(phase, out);
    }
    return g_string_free(out, FALSE);
}
