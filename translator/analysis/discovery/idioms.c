#include "translator/analysis/discovery/idioms.h"

typedef enum {
    CALLEE_ORDINARY = 1,
    CALLEE_SWITCH_HELPER,
    CALLEE_LABEL,
    CALLEE_NEVER_RETURNS,
} CalleeKind;

enum { MAX_HELPER_LENGTH = 12, MAX_LOOKAHEAD = 4096 };

static bool loads(const Instruction *instruction)
{
    for (unsigned i = 0; i < instruction->transfers.count; i++) {
        if (instruction->transfers.items[i].op == OP_LOAD)
            return true;
    }
    return false;
}

/* A few instructions in a straight line that compute a new lr and return to it. */
static bool computes_return_address(const Code *code, CodeAddress address)
{
    bool computed = false;
    for (unsigned i = 0; i < MAX_HELPER_LENGTH; i++) {
        const Instruction *instruction = map_peek(code, address, 0);
        if (!instruction->lifted || instruction->conditional)
            return false;
        if (instruction->flow != FLOW_NEXT)
            return computed && instruction->flow == FLOW_RETURN &&
                   instruction->transfers.reads == LOCATION_BIT(LOC_LR);
        if (instruction->may_write & LOCATION_BIT(LOC_LR))
            computed = !loads(instruction);
        address += instruction->size;
    }
    return false;
}

/* A function uses or saves its return address before it calls or returns, and makes a frame
 * before it overwrites a register of its caller's. */
static bool is_within_function(const Code *code, CodeAddress address)
{
    const Cell *cell = map_halfword(code, address);
    bool is_jumped_to = cell->reached_from != NULL;
    bool has_frame = false;
    bool has_popped = false;
    for (unsigned i = 0; i < MAX_LOOKAHEAD; i++) {
        const Instruction *instruction = map_peek(code, address, 0);
        if (instruction->transfers.reads & LOCATION_BIT(LOC_LR))
            return false;
        if (instruction->flow == FLOW_INDIRECT_JUMP)
            return (has_popped && !has_frame) || is_jumped_to;
        if (instruction->flow != FLOW_NEXT && instruction->flow != FLOW_JUMP)
            return true;
        if (!has_frame && instruction->may_write & LOCATIONS_PRESERVED)
            return true;
        bool moves_stack = instruction->may_write & LOCATION_BIT(LOC_SP);
        has_popped = moves_stack && loads(instruction);
        has_frame |= moves_stack && !has_popped;
        bool jumps = instruction->flow == FLOW_JUMP && !instruction->conditional;
        address = jumps ? instruction->target : address + instruction->size;
    }
    return is_jumped_to;
}

static bool is_named_as_never_returning(const char *name)
{
    static const char *const names[] = {"_Exit",          "_Unwind_Resume",
                                        "__assert_fail",  "__assert_func",
                                        "__chk_fail",     "__cxa_end_cleanup",
                                        "__cxa_rethrow",  "__cxa_throw",
                                        "__fortify_fail", "__libc_start_main",
                                        "__longjmp_chk",  "__stack_chk_fail",
                                        "_exit",          "_longjmp",
                                        "abort",          "errx",
                                        "exit",           "longjmp",
                                        "pthread_exit",   "quick_exit",
                                        "siglongjmp",     NULL};
    return name && g_strv_contains(names, name);
}

static CalleeKind classify(const Code *code, CodeAddress callee)
{
    const ImageSymbol *symbol = image_symbol_around(code->image, address_of_bytes(callee));
    bool has_symbol = symbol && symbol->address == callee;
    if (is_named_as_never_returning(image_plt_name(code->image, callee)) ||
        (has_symbol && is_named_as_never_returning(symbol->name)))
        return CALLEE_NEVER_RETURNS;
    if (!address_is_thumb(callee) || !map_halfword(code, callee))
        return CALLEE_ORDINARY;
    if (computes_return_address(code, callee))
        return CALLEE_SWITCH_HELPER;
    /* Thumb-1's branch reaches 2 KB, so a larger function jumps about in itself with bl. */
    if (!has_symbol && !image_architecture(code->image)->has_thumb2 &&
        is_within_function(code, callee))
        return CALLEE_LABEL;
    return CALLEE_ORDINARY;
}

static CalleeKind kind_of(Code *code, CodeAddress callee)
{
    gpointer key = GUINT_TO_POINTER(callee);
    CalleeKind kind = GPOINTER_TO_UINT(g_hash_table_lookup(code->callee_kinds, key));
    if (!kind) {
        kind = classify(code, callee);
        g_hash_table_insert(code->callee_kinds, key, GUINT_TO_POINTER(kind));
    }
    return kind;
}

bool idiom_is_switch_helper(Code *code, CodeAddress callee)
{
    return kind_of(code, callee) == CALLEE_SWITCH_HELPER;
}

bool idiom_never_returns(Code *code, CodeAddress callee)
{
    return kind_of(code, callee) == CALLEE_NEVER_RETURNS;
}

static bool links_to(const Instruction *instruction, CodeAddress address)
{
    const TransferList *list = &instruction->transfers;
    if (list->writes != LOCATION_BIT(LOC_LR))
        return false;
    const Transfer *last = &list->items[list->count - 1];
    return last->op == OP_COPY && last->in[0].kind == OPERAND_ADDRESS &&
           last->in[0].value == address;
}

/* Before ARMv5 there was no blx, and a pop of pc could not change the instruction set. */
static Flow flow_of_computed_jump(const Code *code, const Cell *cell)
{
    const Cell *previous = cell->reached_from;
    if (!previous || previous->address + previous->size != cell->address)
        return cell->flow;
    if (links_to(map_peek(code, previous->address, previous->it_state), cell->address + cell->size))
        return FLOW_INDIRECT_CALL;

    /* The pop may be followed by the release of a variadic function's arguments. */
    const Instruction *jump = map_peek(code, cell->address, cell->it_state);
    LocationSet target = loads(jump) ? 0 : jump->transfers.reads;
    for (unsigned i = 0; i < 2 && previous; i++, previous = previous->reached_from) {
        const Instruction *before = map_peek(code, previous->address, previous->it_state);
        if (!(before->may_write & LOCATION_BIT(LOC_SP)))
            break;
        if (loads(before) && before->may_write == (target | LOCATION_BIT(LOC_SP)))
            return FLOW_RETURN;
    }
    return cell->flow;
}

Flow idiom_flow(Code *code, const Cell *cell)
{
    if (cell->flow == FLOW_INDIRECT_JUMP || cell->flow == FLOW_RETURN)
        return flow_of_computed_jump(code, cell);
    if (cell->flow == FLOW_CALL && address_is_thumb(cell->address) &&
        kind_of(code, cell->target) == CALLEE_LABEL)
        return FLOW_JUMP;
    return cell->flow;
}
