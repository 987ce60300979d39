#include "translator/ir/transfer.h"

const char *location_name(Location location)
{
    static const char *const names[LOC_S0] = {
        "r0",  "r1",  "r2",  "r3",  "r4",  "r5",  "r6",    "r7",     "r8",         "r9",
        "r10", "r11", "r12", "sp",  "lr",  "pc",  "n",     "z",      "c",          "v",
        "q",   "ge0", "ge1", "ge2", "ge3", "tls", "fpscr", "fflags", "exceptions",
    };
    g_assert(location < LOC_TEMPORARY);
    if (location < LOC_S0)
        return names[location];
    unsigned word = location - LOC_S0;
    g_autofree char *name = word < 32
                                ? g_strdup_printf("s%u", word)
                                : g_strdup_printf("d%u_%s", word / 2, word % 2 ? "high" : "low");
    return g_intern_string(name);
}

static void print_location(unsigned location, GString *out)
{
    if (location < LOC_TEMPORARY)
        g_string_append(out, location_name(location));
    else
        g_string_append_printf(out, "t%u", location - LOC_TEMPORARY);
}

static void print_operand(Operand operand, GString *out)
{
    int32_t number = (int32_t)operand.value;
    if (operand.kind == OPERAND_LOCATION)
        print_location(operand.value, out);
    else if (operand.kind == OPERAND_ADDRESS)
        g_string_append_printf(out, "@0x%x", operand.value);
    else if (number > -4096 && number < 4096)
        g_string_append_printf(out, "%d", number);
    else
        g_string_append_printf(out, "0x%x", operand.value);
}

static void print_transfer(const Transfer *transfer, GString *out)
{
    if (transfer->op != OP_STORE) {
        print_location(transfer->result, out);
        g_string_append(out, " = ");
    }
    if (transfer->bytes)
        g_string_append_printf(out, "%s%u ", op_name(transfer->op), 8 * transfer->bytes);
    else if (transfer->op != OP_COPY)
        g_string_append_printf(out, "%s ", op_name(transfer->op));
    if (transfer->number)
        g_string_append_printf(out, "#%u ", transfer->number);
    /* An access has no predicate and no token here. */
    unsigned count = op_arity(transfer->op) - (op_has(transfer->op, OPF_ACCESS) ? 2 : 0);
    for (unsigned i = 0; i < count; i++) {
        g_string_append(out, i ? ", " : "");
        print_operand(transfer->in[i], out);
    }
}

void transfers_print(const TransferList *list, const char *indent, GString *out)
{
    for (unsigned i = 0; i < list->count; i++) {
        g_string_append(out, indent);
        if (i >= list->guard_count && list->guard.kind != OPERAND_CONSTANT) {
            g_string_append(out, "if ");
            print_operand(list->guard, out);
            g_string_append(out, ": ");
        }
        print_transfer(&list->items[i], out);
        g_string_append_c(out, '\n');
    }
    if (list->doubt.kind == OPERAND_LOCATION)
        g_string_append_printf(out, "%sleave to the CPU if t%u\n", indent,
                               list->doubt.value - LOC_TEMPORARY);
}
