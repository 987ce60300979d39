#include "translator/rewrite/relocate.h"

#include "common/array.h"
#include "translator/analysis/liveness.h"
#include "translator/rewrite/jump_table.h"
#include "translator/rewrite/pc_use.h"

/* Thumb has branches that reach only 126 bytes, 256 bytes or 2 KB. Each is first taken to reach,
 * and the copy is emitted again until no more of them turn out not to. */
typedef struct {
    bool too_far;
    CodeAddress to;
    uint32_t position;
    int32_t backward, forward;
} ShortBranch;

typedef struct {
    const Relocator *relocator;
    Code *code;
    Assembly *assembly;
    CodeAddress head;
    GHashTable *positions; /* CodeAddress -> assembly->bytes at its label; holds all of the copy */
    GHashTable *branches;  /* ShortBranch, by a text of its origin, target and reach */
    CodeAddress current;
} Copy;

/* No one instruction grows to more than this, tables apart, nor an IT block to four times it. */
enum { MAX_EXPANSION = 64 };

Target relocate_label(CodeAddress head, CodeAddress address)
{
    return target_named(address_is_thumb(address), "%scopy_%x_%x", head == address ? "" : ".L",
                        address_of_bytes(head), address_of_bytes(address));
}

Target relocate_resolve(const Relocator *relocator, CodeAddress address)
{
    const Target *moved = g_hash_table_lookup(relocator->moved, GUINT_TO_POINTER(address));
    return moved ? *moved : target_at(address);
}

static CodeAddress next_address(const Instruction *instruction)
{
    return instruction->address + instruction->size;
}

static PcUse use_of_pc(Code *code, const Instruction *instruction)
{
    return pc_use(instruction, image_architecture(code_image(code))->version);
}

static Location callee_register(const Instruction *call)
{
    return address_is_thumb(call->address) ? call->encoding >> 3 & 15 : call->encoding & 15;
}

static bool is_blx_register(const Instruction *instruction)
{
    return address_is_thumb(instruction->address)
               ? (instruction->encoding & ~0x78U) == 0x4780
               : (instruction->encoding & 0x0ffffff0) == 0x012fff30;
}

/* A callee may read data behind its call, and a call to the next instruction only asks for pc. */
bool relocate_may_return_elsewhere(Code *code, const Instruction *call)
{
    bool reads_address =
        call->flow == FLOW_CALL &&
        (call->target == next_address(call) || code_jump_targets(code, call->address)->len > 0);
    return !reads_address && code_call_returns(code, call);
}

static bool can_move(Code *code, const Instruction *instruction)
{
    if (instruction->flow == FLOW_TRAP)
        return false;
    if (instruction->flow == FLOW_JUMP || instruction->flow == FLOW_CALL)
        return true;
    if (is_blx_register(instruction))
        return callee_register(instruction) != LOC_LR;
    g_autoptr(JumpTable) table = jump_table_read(code, instruction);
    return table || use_of_pc(code, instruction).kind != PC_UNKNOWN;
}

static bool is_verbatim(Code *code, const Instruction *instruction)
{
    return instruction->flow == FLOW_NEXT && use_of_pc(code, instruction).kind == PC_UNUSED;
}

static bool holds_for_block(Code *code, const Instruction *first,
                            bool (*property)(Code *, const Instruction *))
{
    const Instruction *instruction = first;
    for (unsigned i = 0; i < first->it_length && property(code, instruction); i++)
        instruction = code_next_instruction(code, instruction);
    return property(code, instruction);
}

bool relocate_is_possible(Code *code, const Instruction *instruction)
{
    return holds_for_block(code, instruction, can_move);
}

/* ---- Jumps ---- */

static bool is_local(const Copy *copy, CodeAddress address)
{
    gpointer key = GUINT_TO_POINTER(address);
    return g_hash_table_contains(copy->positions, key) &&
           (address == copy->head || !g_hash_table_contains(copy->relocator->entries, key));
}

static Target resolve(const Copy *copy, CodeAddress address)
{
    if (!is_local(copy, address))
        return relocate_resolve(copy->relocator, address);
    Target label = relocate_label(copy->head, address);
    label.is_own = true;
    return label;
}

static LocationSet dead_at(const Copy *copy, CodeAddress address)
{
    return ~liveness_at(copy->code, address);
}

static bool try_short(Copy *copy, CodeAddress to, int32_t backward, int32_t forward)
{
    char *key = g_strdup_printf("%x %x %d", copy->current, to, forward);
    const ShortBranch *before = g_hash_table_lookup(copy->branches, key);
    ShortBranch branch = {before && before->too_far, to, copy->assembly->bytes, backward, forward};
    g_hash_table_insert(copy->branches, key, g_memdup2(&branch, sizeof branch));
    return !branch.too_far;
}

static void emit_jump(Copy *copy, CodeAddress to)
{
    Target target = resolve(copy, to);
    if (assembly_is_thumb_1(copy->assembly) && is_local(copy, to) &&
        try_short(copy, to, -2040, 2040)) {
        assembly_emit(copy->assembly, "b %s", target.label);
        assembly_flush(copy->assembly);
    } else if (assembly_jump_if(copy->assembly, CONDITION_ALWAYS, target)) {
        assembly_flush(copy->assembly);
    } else {
        assembly_jump(copy->assembly, target, dead_at(copy, to));
    }
}

static bool is_compare_and_branch(const Instruction *instruction)
{
    return instruction->size == 2 && (instruction->encoding & 0xf500) == 0xb100;
}

static void emit_test(Copy *copy, const Instruction *instruction, bool inverted, Target target)
{
    if (is_compare_and_branch(instruction))
        assembly_sized(copy->assembly, 2, "cb%sz r%u, %s",
                       (instruction->encoding >> 11 & 1) != inverted ? "n" : "",
                       instruction->encoding & 7, target.label);
    else
        assembly_emit(copy->assembly, "b%s %s",
                      assembly_condition_name(instruction->condition ^ inverted), target.label);
}

static bool try_one_branch(Copy *copy, const Instruction *branch)
{
    Target target = resolve(copy, branch->target);
    bool compares = is_compare_and_branch(branch);
    if (!compares && !assembly_is_thumb_1(copy->assembly))
        return assembly_jump_if(copy->assembly, branch->condition, target);
    /* cbz cannot go to the very next instruction. */
    if (!is_local(copy, branch->target) || branch->target == next_address(branch) ||
        !try_short(copy, branch->target, compares ? 0 : -248, compares ? 126 : 248))
        return false;
    emit_test(copy, branch, false, target);
    return true;
}

/* ---- One instruction, its condition apart ---- */

static void emit_encoding(Copy *copy, const Instruction *instruction, uint32_t encoding)
{
    const char *width = !copy->assembly->thumb ? "" : instruction->size == 2 ? ".n" : ".w";
    assembly_sized(copy->assembly, instruction->size, ".inst%s 0x%x @ %s", width, encoding,
                   instruction->text);
}

static void emit_verbatim(Copy *copy, const Instruction *instruction, bool in_own_it_block)
{
    if (in_own_it_block)
        assembly_sized(copy->assembly, 2, ".inst.n 0x%x @ it",
                       0xbf08 | instruction->condition << 4);
    emit_encoding(copy, instruction, instruction->encoding);
}

static void set_return_address(Copy *copy, Target address)
{
    if (!assembly_is_thumb_1(copy->assembly)) {
        assembly_load_address(copy->assembly, LOC_LR, address);
        return;
    }
    Borrowed low = assembly_borrow(copy->assembly, 1, 0, 0);
    assembly_load_address(copy->assembly, low.registers[0], address);
    assembly_emit(copy->assembly, "mov lr, r%d", low.registers[0]);
    assembly_give_back(copy->assembly, &low);
}

/* False if the call returns to the copy. A return address there means nothing to an unwinder. */
static bool find_return(const Copy *copy, const Instruction *call, Target *back)
{
    GHashTable *returns = copy->relocator->returns;
    const Target *given =
        returns ? g_hash_table_lookup(returns, GUINT_TO_POINTER(call->address)) : NULL;
    *back = given ? *given : target_at(next_address(call));
    if (returns)
        return given;
    return !relocate_may_return_elsewhere(copy->code, call) ||
           image_can_unwind(code_image(copy->code), call->address);
}

/* These return whether control can run off the end of what they emitted. */

static bool emit_call(Copy *copy, const Instruction *call)
{
    Assembly *assembly = copy->assembly;
    bool direct = call->flow == FLOW_CALL;
    Target callee = copy->relocator->returns ? relocate_resolve(copy->relocator, call->target)
                                             : target_at(call->target);
    Target back;
    if (find_return(copy, call, &back)) {
        set_return_address(copy, back);
        if (direct)
            assembly_jump(assembly, callee, 0);
        else
            assembly_emit(assembly, "bx r%d", callee_register(call));
        return false;
    }
    if (!direct) {
        emit_encoding(copy, call, call->encoding);
    } else if (!assembly_call(assembly, callee)) {
        Target after = assembly_new_label(assembly);
        set_return_address(copy, after);
        assembly_jump(assembly, callee, 0);
        assembly_place(assembly, after);
    }
    return true;
}

/* An A32 table of branches is read through, so that a case costs no more than it did. */
static CodeAddress through_branch(const Copy *copy, CodeAddress address)
{
    const Instruction *entry = code_instruction(copy->code, address);
    return entry->flow == FLOW_JUMP && !entry->conditional ? entry->target : address;
}

/* Leaves in the registers what the original sequence would, and goes on to the case. */
static void emit_case(Copy *copy, const JumpTable *table, CodeAddress to)
{
    Assembly *assembly = copy->assembly;
    if (table->form != TABLE_DIRECT && ~dead_at(copy, to) & LOCATION_BIT(table->base))
        assembly_load_address(assembly, table->base,
                              target_at(table->form == TABLE_ABSOLUTE ? table->address : to));
    if (table->form == TABLE_RELATIVE && ~dead_at(copy, to) & LOCATION_BIT(table->offset))
        assembly_load_constant(assembly, CONDITION_ALWAYS, table->offset, to - table->address);
    assembly_jump(assembly, resolve(copy, to), 0);
}

static bool emit_table(Copy *copy, const JumpTable *table)
{
    Assembly *assembly = copy->assembly;
    Target base = assembly_new_label(assembly);
    if (assembly->thumb)
        assembly_emit(assembly, "tbh [pc, r%d, lsl #1]", table->index);
    else
        assembly_sized(assembly, 8, "add pc, pc, r%d, lsl #2\n    nop", table->index);
    assembly_place(assembly, base);
    g_autoptr(GArray) indirect = ARRAY_OF(CodeAddress);
    FOR_EACH (CodeAddress, entry, table->targets) {
        CodeAddress to = assembly->thumb ? *entry : through_branch(copy, *entry);
        Target target = relocate_label(copy->head, to);
        if (table->form != TABLE_DIRECT || !is_local(copy, to)) {
            target = target_named(assembly->thumb, "%s_%x", base.label, to);
            g_array_append_val(indirect, to);
        }
        if (assembly->thumb)
            assembly_sized(assembly, 2, ".hword (%s - %s) / 2", target.label, base.label);
        else
            assembly_emit(assembly, "b %s", target.label);
    }
    addresses_sort(indirect);
    FOR_EACH (CodeAddress, to, indirect) {
        assembly_note(assembly, "%s_%x:", base.label, *to);
        emit_case(copy, table, *to);
    }
    return false;
}

static bool read_literal(const Copy *copy, const PcUse *use, uint32_t *value)
{
    FOR_EACH (uint32_t, word, copy->relocator->edited_words)
        if (*word == use->address)
            return false;
    return use->kind == PC_LITERAL_WORD &&
           image_read_constant(code_image(copy->code), use->address, 4, value);
}

static bool emit_pc_use(Copy *copy, const Instruction *instruction, const PcUse *use)
{
    Assembly *assembly = copy->assembly;
    if (use->kind == PC_ADDRESS) {
        assembly_load_address(assembly, use->result, target_at(use->address));
        return true;
    }
    /* The 16-bit ldr has three bits for its base, which its result always fits. */
    LocationSet dead = use->kind == PC_LITERAL_WORD ? LOCATION_BIT(use->result)
                                                    : dead_at(copy, instruction->address);
    LocationSet in_use = assembly_registers_named(instruction->text) |
                         (instruction->lifted ? instruction->may_write : 0);
    Borrowed base = assembly_borrow(assembly, 1, dead, in_use);
    assembly_load_address(assembly, base.registers[0], target_at(use->address));
    emit_encoding(copy, instruction, use->encoding | base.registers[0] << use->shift);
    assembly_give_back(assembly, &base);
    return true;
}

static bool emit_effect(Copy *copy, const Instruction *instruction, const JumpTable *table)
{
    if (instruction->flow == FLOW_JUMP) {
        if (instruction->may_write & ~dead_at(copy, instruction->target) & LOCATION_BIT(LOC_LR))
            set_return_address(copy, target_at(next_address(instruction)));
        emit_jump(copy, instruction->target);
        return false;
    }
    if (instruction->flow == FLOW_CALL || is_blx_register(instruction))
        return emit_call(copy, instruction);
    if (table)
        return emit_table(copy, table);
    PcUse use = use_of_pc(copy->code, instruction);
    return emit_pc_use(copy, instruction, &use);
}

/* ---- One instruction with its condition ---- */

/* Most instructions have an equivalent that carries the condition itself. */
static bool try_one_instruction(Copy *copy, const Instruction *instruction)
{
    if (instruction->flow == FLOW_JUMP)
        return instruction->conditional && !(instruction->may_write & LOCATION_BIT(LOC_LR)) &&
               try_one_branch(copy, instruction);
    if (instruction->flow == FLOW_CALL || is_blx_register(instruction))
        return false;
    PcUse use = use_of_pc(copy->code, instruction);
    uint32_t value;
    if (use.kind == PC_UNUSED)
        emit_verbatim(copy, instruction, instruction->in_it_block);
    else if (read_literal(copy, &use, &value))
        assembly_load_constant(copy->assembly, instruction->condition, use.result, value);
    else
        return false;
    return true;
}

static bool emit_instruction(Copy *copy, const Instruction *instruction)
{
    g_autoptr(JumpTable) table = jump_table_read(copy->code, instruction);
    if (table)
        assembly_make_room(copy->assembly, MAX_EXPANSION + 4 * table->targets->len);
    if (!table && try_one_instruction(copy, instruction))
        return instruction->flow == FLOW_NEXT || instruction->conditional;
    if (!instruction->conditional)
        return emit_effect(copy, instruction, table);

    /* The skipping branch is short, and the literals that wait may be placed within its span. */
    Assembly *assembly = copy->assembly;
    if (assembly->pool_bytes > MAX_EXPANSION)
        assembly_make_room(assembly, UINT16_MAX);
    Target skip = assembly_new_label(assembly);
    emit_test(copy, instruction, true, skip);
    emit_effect(copy, instruction, table);
    assembly_place(assembly, skip);
    return true;
}

/* ---- The copy ---- */

static void place_label(Copy *copy, CodeAddress address)
{
    copy->current = address;
    assembly_place(copy->assembly, relocate_label(copy->head, address));
    g_hash_table_insert(copy->positions, GUINT_TO_POINTER(address),
                        GUINT_TO_POINTER(copy->assembly->bytes));
}

/* Emits an instruction or an IT block, and returns its last instruction. A block that has to
 * change is taken apart, and each of its instructions gets the condition for itself. */
static const Instruction *emit_unit(Copy *copy, const Instruction *first, bool *falls_through)
{
    bool whole = holds_for_block(copy->code, first, is_verbatim);
    bool stays = !relocate_is_possible(copy->code, first) || !is_local(copy, first->address);
    assembly_make_room(copy->assembly, 5 * MAX_EXPANSION);
    const Instruction *instruction = first;
    for (unsigned i = 0;; i++) {
        place_label(copy, instruction->address);
        if (!stays && whole)
            emit_verbatim(copy, instruction, false);
        *falls_through =
            !stays && (whole || instruction->it_length > 0 || emit_instruction(copy, instruction));
        if (i == first->it_length)
            break;
        instruction = code_next_instruction(copy->code, instruction);
    }
    if (stays)
        assembly_jump(copy->assembly, relocate_resolve(copy->relocator, first->address),
                      dead_at(copy, first->address));
    return instruction;
}

static void emit_all(Copy *copy, const GArray *instructions)
{
    for (unsigned i = 0; i < instructions->len;) {
        const Instruction *first = code_instruction(copy->code, *AT(instructions, CodeAddress, i));
        bool falls_through;
        CodeAddress next = next_address(emit_unit(copy, first, &falls_through));
        i += 1 + first->it_length;
        bool follows = i < instructions->len && *AT(instructions, CodeAddress, i) == next;
        if (falls_through && !follows)
            emit_jump(copy, next);
        if (!falls_through)
            assembly_flush(copy->assembly);
    }
}

static bool lengthen_branches(Copy *copy)
{
    bool changed = false;
    GHashTableIter all;
    g_hash_table_iter_init(&all, copy->branches);
    for (ShortBranch *branch; g_hash_table_iter_next(&all, NULL, (gpointer *)&branch);) {
        uint32_t to =
            GPOINTER_TO_UINT(g_hash_table_lookup(copy->positions, GUINT_TO_POINTER(branch->to)));
        int32_t distance = (int32_t)(to - branch->position);
        if (!branch->too_far && (distance < branch->backward || distance > branch->forward))
            changed = branch->too_far = true;
    }
    return changed;
}

void relocate_copy(const Relocator *relocator, Assembly *assembly, CodeAddress head,
                   const GArray *instructions)
{
    g_assert(assembly->pool_bytes == 0 && assembly->thumb == address_is_thumb(head));
    g_autoptr(GHashTable) positions = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) branches = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    FOR_EACH (CodeAddress, address, instructions)
        g_hash_table_insert(positions, GUINT_TO_POINTER(*address), NULL);
    Copy copy = {relocator, relocator->code, assembly, head, positions, branches, 0};
    size_t start = assembly->text->len;
    do {
        g_string_truncate(assembly->text, start);
        emit_all(&copy, instructions);
    } while (lengthen_branches(&copy));
}
