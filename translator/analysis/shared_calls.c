#include "translator/analysis/shared_calls.h"

#include "common/array.h"

/* A smaller callee takes less than the multiplexers that would lead into its copy. */
enum { LEAST_INSTRUCTIONS = 20 };

enum { MOST_CALLS = 32 };

static bool is_worth_sharing(Code *code, const Instruction *call, const Frequency *frequency,
                             uint64_t cold_below)
{
    if (frequency)
        return frequency_count(frequency, call->address) >= MAX(cold_below, 1) &&
               frequency_callee_size(frequency, call->address, cold_below) >= LEAST_INSTRUCTIONS;
    const CodeFunction *callee = code_function_at(code, call->target);
    return callee && callee->instructions->len >= LEAST_INSTRUCTIONS;
}

static const GArray *neighbourhood(const Code *code, const Instruction *call, const CodeLoop *loop)
{
    const CodeFunction *function = code_function_at(code, call->address);
    return loop ? loop->instructions : function ? function->instructions : NULL;
}

GArray *shared_calls_find(Code *code, const Instruction *call, const CodeLoop *loop,
                          const Frequency *frequency, uint64_t cold_below)
{
    GArray *calls = ARRAY_OF(CodeAddress);
    const GArray *around = neighbourhood(code, call, loop);
    for (unsigned i = 0; around && i < around->len && calls->len < MOST_CALLS; i++) {
        const Instruction *other = code_instruction(code, *AT(around, CodeAddress, i));
        if (other->flow == FLOW_CALL && other->target == call->target &&
            is_worth_sharing(code, other, frequency, cold_below))
            g_array_append_val(calls, other->address);
    }
    if (!code_find(calls, call->address, NULL)) {
        g_array_set_size(calls, 0);
        g_array_append_val(calls, call->address);
    }
    return calls;
}
