#include "translator/spm/emit.h"

#include "translator/rewrite/relocate.h"
#include "translator/rewrite/startup.h"
#include "translator/spm/roots.h"

/* Units that are emitted as one copy. */
typedef struct {
    SpmPlace place;
    GArray *blocks; /* unsigned, in order */
    CodeAddress head;
    GArray *units; /* unsigned; none if it only has the start of a root */
} Group;

typedef struct {
    const SpmProgram *program;
    const SpmPlan *plan;
    Assembly *assembly;
    GArray *groups;
    GHashTable *bodies; /* CodeAddress -> Target: where the blocks that have moved are entered */
    Relocator relocator;
} Emitter;

static const SpmBlock *block_at(const Emitter *emitter, unsigned index)
{
    return AT(emitter->program->blocks, SpmBlock, index);
}

static bool is_root(const Emitter *emitter, CodeAddress address)
{
    return code_find(emitter->plan->roots, address, NULL);
}

/* A root is always patched, so what that covers needs a copy with a way in, wherever it is placed.
 */
static bool begins_root(const Emitter *emitter, unsigned index)
{
    const SpmBlock *block = block_at(emitter, index);
    return is_root(emitter, block->start) ||
           (index > 0 && spm_block_is_short(emitter->program, block - 1) &&
            is_root(emitter, block[-1].start));
}

/* Whether a group is copied to the buffer by the manager. */
static bool is_movable(const Emitter *emitter, const Group *group)
{
    return group->place == SPM_PAGED && emitter->plan->mode != SPM_MODE_MMU;
}

static bool has_gate(const Emitter *emitter, unsigned block)
{
    return emitter->plan->units->has_gate[block] || begins_root(emitter, block);
}

static Target gate_label(CodeAddress address)
{
    return target_named(address_is_thumb(address), ".Lgate_%x", address_of_bytes(address));
}

/* ---- Where everything goes ---- */

static Group *add_group(Emitter *emitter, SpmPlace place, CodeAddress head)
{
    APPEND(emitter->groups, Group, {place, ARRAY_OF(unsigned), head, ARRAY_OF(unsigned)});
    return AT(emitter->groups, Group, emitter->groups->len - 1);
}

/* Neighbours of one function share a copy, in which they fall through to each other again. */
static void add_unit(Emitter *emitter, unsigned number, SpmPlace place, bool may_join)
{
    const SpmUnit *unit = AT(emitter->plan->units->units, SpmUnit, number);
    const SpmBlock *first = spm_unit_block(emitter->program, unit, 0);
    GArray *groups = emitter->groups;
    Group *group = groups->len ? AT(groups, Group, groups->len - 1) : NULL;
    if (!may_join || !group || group->place != place ||
        address_is_thumb(group->head) != address_is_thumb(first->start) ||
        block_at(emitter, *AT(group->blocks, unsigned, 0))->function != first->function)
        group = add_group(emitter, place, first->start);
    g_array_append_vals(group->blocks, unit->blocks->data, unit->blocks->len);
    addresses_sort(group->blocks);
    g_array_append_val(group->units, number);
}

static void form_groups(Emitter *emitter)
{
    const SpmPlan *plan = emitter->plan;
    FOR_EACH (unsigned, unit, plan->order)
        add_unit(emitter, *unit, SPM_PAGED, true);
    for (SpmPlace place = SPM_PINNED; plan->mode != SPM_MODE_MMU && place < SPM_PLACES; place++)
        for (unsigned unit = 0; unit < plan->units->units->len; unit++)
            if (plan->places[unit] == place)
                add_unit(emitter, unit, place, place == SPM_PINNED);
    for (unsigned block = 0; block < emitter->program->blocks->len; block++)
        if (begins_root(emitter, block) &&
            plan->places[plan->units->unit_of[block]] == SPM_EXTERNAL)
            g_array_append_val(
                add_group(emitter, SPM_EXTERNAL, block_at(emitter, block)->start)->blocks, block);
}

static void set_target(GHashTable *table, CodeAddress address, Target target)
{
    g_hash_table_insert(table, GUINT_TO_POINTER(address), g_memdup2(&target, sizeof target));
}

static void note_moves(Emitter *emitter)
{
    Relocator *relocator = &emitter->relocator;
    FOR_EACH (Group, group, emitter->groups) {
        FOR_EACH (unsigned, index, group->blocks) {
            CodeAddress start = block_at(emitter, *index)->start;
            if (is_movable(emitter, group) && !has_gate(emitter, *index))
                continue;
            Target body =
                is_movable(emitter, group) ? gate_label(start) : relocate_label(group->head, start);
            set_target(emitter->bodies, start, body);
            set_target(relocator->moved, start,
                       is_root(emitter, start) ? spm_root_wrapper(start) : body);
        }
    }
    /* Paged code may be gone when its callee returns, so the return leads to a gate. */
    FOR_EACH (Group, group, emitter->groups) {
        FOR_EACH (unsigned, index, group->blocks) {
            const SpmBlock *block = block_at(emitter, *index);
            if (!spm_block_calls(emitter->program, block))
                continue;
            if (spm_returns_to_original(emitter->program, block))
                set_target(relocator->returns, block->last, target_at(block->end));
            else if (is_movable(emitter, group) && !emitter->plan->units->calls_helper[*index])
                set_target(relocator->returns, block->last,
                           relocate_resolve(relocator, block->end));
        }
    }
}

static GHashTable *new_targets(void)
{
    return g_hash_table_new_full(NULL, NULL, NULL, g_free);
}

static Emitter emitter_of(const SpmProgram *program, const SpmPlan *plan, Assembly *assembly)
{
    return (Emitter){program,
                     plan,
                     assembly,
                     ARRAY_OF(Group),
                     new_targets(),
                     {program->code, new_targets(), g_hash_table_new(NULL, NULL),
                      ARRAY_OF(uint32_t), new_targets()}};
}

static void emitter_clear(Emitter *emitter)
{
    FOR_EACH (Group, group, emitter->groups) {
        g_array_unref(group->blocks);
        g_array_unref(group->units);
    }
    g_array_unref(emitter->groups);
    g_hash_table_unref(emitter->bodies);
    g_hash_table_unref(emitter->relocator.moved);
    g_hash_table_unref(emitter->relocator.entries);
    g_array_unref((GArray *)emitter->relocator.edited_words);
    g_hash_table_unref(emitter->relocator.returns);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Emitter, emitter_clear)

/* ---- Copies ---- */

/* What runtime/spm/manager.s expects before paged code. */
static void emit_header(Emitter *emitter, const Group *group)
{
    Assembly *assembly = emitter->assembly;
    assembly_sized(assembly, 4, "spm_closed_gate %d", assembly->thumb);
    bool is_first = true;
    FOR_EACH (unsigned, index, group->blocks) {
        CodeAddress start = block_at(emitter, *index)->start;
        if (!has_gate(emitter, *index))
            continue;
        if (is_first)
            assembly_sized(assembly, 4, ".word %s", gate_label(start).label);
        assembly_sized(assembly, 2, ".hword %s - .Lstart_%x",
                       relocate_label(group->head, start).label, group->head);
        is_first = false;
    }
    assembly_sized(assembly, 2, ".hword 0");
}

static void emit_group(Emitter *emitter, const Group *group)
{
    Assembly *assembly = emitter->assembly;
    g_autoptr(GArray) instructions = ARRAY_OF(CodeAddress);
    FOR_EACH (unsigned, index, group->blocks)
        spm_block_instructions(emitter->program, block_at(emitter, *index), instructions);
    assembly_mode(assembly, address_is_thumb(group->head));
    assembly->is_movable = is_movable(emitter, group);
    assembly_sized(assembly, 2, ".balign %d\n.Lstart_%x:", assembly->is_movable ? 4 : 2,
                   group->head);
    if (assembly->is_movable) {
        emit_header(emitter, group);
        assembly_mode(assembly, assembly->thumb);
    }
    relocate_copy(&emitter->relocator, assembly, group->head, instructions);
    assembly_sized(assembly, 2, ".balign %d\n.Lend_%x:", assembly->is_movable ? 4 : 2, group->head);
    assembly->is_movable = false;
    FOR_EACH (CodeAddress, address, emitter->program->watched)
        if (code_find(instructions, *address, NULL))
            assembly_note(assembly, "alias_%x = %s", address_of_bytes(*address),
                          relocate_label(group->head, *address).label);
}

/* Units share jumps and literals in a copy. Each is counted one of its halfwords, and they divide
 * the rest by the sizes that they have alone. */
static void emit_shares(Emitter *emitter, const Group *group)
{
    const GArray *units = emitter->plan->units->units;
    uint32_t total = 0;
    FOR_EACH (unsigned, number, group->units)
        total += AT(units, SpmUnit, *number)->bytes;
    FOR_EACH (unsigned, number, group->units)
        assembly_note(emitter->assembly,
                      "bytes_%u = 2 + ((.Lend_%x - .Lstart_%x) / 2 - %u) * %u / %u * 2", *number,
                      group->head, group->head, group->units->len,
                      AT(units, SpmUnit, *number)->bytes, total);
}

static void emit_groups(Emitter *emitter, SpmPlace place)
{
    FOR_EACH (Group, group, emitter->groups) {
        if (group->place != place)
            continue;
        emit_group(emitter, group);
        emit_shares(emitter, group);
    }
}

/* The gates, or with `of_table` their words in the page table. */
static void emit_gates(Emitter *emitter, bool of_table)
{
    Assembly *assembly = emitter->assembly;
    FOR_EACH (Group, group, emitter->groups) {
        FOR_EACH (unsigned, index, group->blocks) {
            if (!is_movable(emitter, group) || !has_gate(emitter, *index))
                continue;
            if (of_table) {
                assembly_sized(assembly, 4, "spm_page_entry .Lstart_%1$x, .Lend_%1$x", group->head);
                continue;
            }
            assembly_mode(assembly, address_is_thumb(group->head));
            assembly_place(assembly, gate_label(block_at(emitter, *index)->start));
            assembly_sized(assembly, SPM_GATE_BYTES, "spm_gate %d", assembly->thumb);
        }
    }
}

/* ---- The runtime ---- */

static void emit_definitions(const Emitter *emitter)
{
#define DEFINITION(name)                                                                           \
    {                                                                                              \
#name, name                                                                                \
    }
    const Image *image = emitter->assembly->image;
    const SpmPlan *plan = emitter->plan;
    const struct {
        const char *name;
        uint32_t value;
    } definitions[] = {
        DEFINITION(SPM_SIZE),
        DEFINITION(SPM_INTERRUPTED),
        DEFINITION(SPM_COPY_ADDRESS),
        DEFINITION(SPM_COPY_OFFSET),
        DEFINITION(SPM_COPY_IN),
        DEFINITION(SPM_RANGES),
        DEFINITION(SPM_RANGE_STACK),
        DEFINITION(SPM_GRANULE_BYTES),
        DEFINITION(SPM_REGISTER_BYTES),
        DEFINITION(SPM_GATE_BYTES),
        DEFINITION(SPM_ENTRY_WORD_BITS),
        {"SPM_BASE", emitter->program->platform->scratchpad.base},
        {"BUFFER_PAGES", plan->buffer_bytes / SPM_BUFFER_PAGE_BYTES},
        {"HAS_ROOTS", plan->roots->len > 0},
        {"STACK_DEPTH", plan->stack_depth},
        {"STACK_BYTES", plan->stack_bytes},
        {"IS_LINUX", image_is_linux(image)},
        {"IS_CORTEX_M", image_architecture(image)->profile == 'M'},
        {"HAS_THUMB", image_architecture(image)->has_thumb},
        {"HAS_THUMB_2", image_architecture(image)->has_thumb2},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(definitions); i++)
        assembly_note(emitter->assembly, "    .equ %s, 0x%x", definitions[i].name,
                      definitions[i].value);
    static const char *const parts[] = {"manager", "start", "wrapper"};
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++)
        assembly_note(emitter->assembly, "    .include \"runtime/spm/%s.s\"", parts[i]);
}

static void emit_window(Emitter *emitter)
{
    enum { RUNTIME_BYTES = 2048 }; /* which is more than any part of it has */
    Assembly *assembly = emitter->assembly;
    const SpmPlan *plan = emitter->plan;
    assembly_note(assembly, "spm_window:");
    if (plan->roots->len)
        spm_root_emit_room(assembly, plan->stack_bytes);
    else if (plan->stack_bytes)
        assembly_sized(assembly, plan->stack_bytes, ".space %u", plan->stack_bytes);
    emit_groups(emitter, SPM_PINNED);
    if (plan->buffer_bytes) {
        assembly_sized(assembly, RUNTIME_BYTES, "spm_manager");
        emit_gates(emitter, false);
        assembly_sized(assembly, plan->buffer_bytes, "spm_execution_buffer");
    }
    assembly_sized(assembly, SPM_GRANULE_BYTES,
                   "spm_used:\n    .balign %d, 0\nspm_window_end:", SPM_GRANULE_BYTES);
    if (plan->buffer_bytes) {
        assembly_sized(assembly, RUNTIME_BYTES, "spm_external_manager");
        emit_gates(emitter, true);
    }
}

static void emit_landings(Emitter *emitter, GArray *patches)
{
    Assembly *assembly = emitter->assembly;
    GHashTable *moved = emitter->relocator.moved;
    CodeAddress covered = 0;
    FOR_EACH (SpmBlock, block, emitter->program->blocks) {
        const Target *target = g_hash_table_lookup(moved, GUINT_TO_POINTER(block->start));
        Patch patch;
        if (!target || block->start <= covered ||
            (spm_block_is_short(emitter->program, block) &&
             !g_hash_table_contains(moved, GUINT_TO_POINTER(block->end))) ||
            !spm_block_patch(emitter->program, block, assembly->origin, &patch))
            continue;
        covered = *AT(patch.displaced, CodeAddress, patch.displaced->len - 1);
        g_array_append_val(patches, patch);
        if (patch.form.kind != JUMP_PUSH_LINK) {
            assembly_note(assembly, "%s = %s", patch_landing(&patch).label, target->label);
            continue;
        }
        patch_emit_landing(&patch, emitter->program->code, assembly);
        assembly_jump(assembly, *target, 0);
    }
}

static bool emit_startup(Emitter *emitter, GArray *patches, GError **error)
{
    enum { START_BYTES = 256 };
    Assembly *assembly = emitter->assembly;
    CodeAddress start = startup_address(assembly->image);
    if (!startup_needs_patch(assembly->image)) {
        assembly_mode(assembly, true);
        assembly_sized(assembly, START_BYTES, "spm_start:\n    spm_open_window");
        assembly_jump(assembly, relocate_resolve(&emitter->relocator, start), LOCATION_BIT(4));
        return true;
    }
    Patch patch;
    if (!patch_plan_within(emitter->program->code, assembly->origin, start,
                           start + SPM_STARTUP_BYTES, &patch))
        return fail(error, "%s: its first instruction, at 0x%x, cannot be patched",
                    image_name(assembly->image), start);
    g_array_append_val(patches, patch);
    patch_emit_landing(&patch, emitter->program->code, assembly);
    assembly_sized(assembly, START_BYTES, "spm_open_window");
    Relocator plain = emitter->relocator;
    plain.returns = NULL;
    relocate_copy(&plain, assembly, start, patch.displaced);
    return true;
}

GArray *spm_emit(const SpmProgram *program, const SpmPlan *plan, Assembly *assembly, GError **error)
{
    g_auto(Emitter) emitter = emitter_of(program, plan, assembly);
    g_autoptr(GArray) patches = ARRAY_OF(Patch);
    g_array_set_clear_func(patches, patch_clear);
    form_groups(&emitter);
    note_moves(&emitter);
    if (plan->mode == SPM_MODE_MMU) {
        emit_groups(&emitter, SPM_PAGED);
        if (plan->order->len == 0) /* A segment cannot be empty. */
            assembly_sized(assembly, 4, ".word 0");
        assembly_sized(assembly, SPM_PAGE_BYTES, "spm_used:\n    .balign %d, 0", SPM_PAGE_BYTES);
    } else {
        emit_definitions(&emitter);
        emit_window(&emitter);
        emit_groups(&emitter, SPM_PAGED);
        emit_groups(&emitter, SPM_EXTERNAL);
        FOR_EACH (CodeAddress, root, plan->roots)
            spm_root_emit_wrapper(
                assembly, *root,
                *(const Target *)g_hash_table_lookup(emitter.bodies, GUINT_TO_POINTER(*root)));
        if (!emit_startup(&emitter, patches, error))
            return NULL;
    }
    emit_landings(&emitter, patches);
    return g_steal_pointer(&patches);
}

void spm_emit_for_sizes(const SpmProgram *program, const SpmUnits *units, SpmPlace place,
                        Assembly *assembly)
{
    g_autoptr(SpmPlan) plan = spm_plan_new(SPM_MODE_PAGED, units);
    g_auto(Emitter) emitter = emitter_of(program, plan, assembly);
    for (unsigned i = 0; i < units->units->len; i++)
        add_unit(&emitter, i, AT(units->units, SpmUnit, i)->may_page ? place : SPM_PINNED, false);
    note_moves(&emitter);
    emit_definitions(&emitter);
    assembly_note(assembly, "spm_sizes:");
    FOR_EACH (Group, group, emitter.groups)
        assembly_sized(assembly, 4, ".word .Lend_%1$x - .Lstart_%1$x", group->head);
    FOR_EACH (Group, group, emitter.groups) {
        FOR_EACH (unsigned, index, group->blocks)
            assembly_note(assembly, "%s:", gate_label(block_at(&emitter, *index)->start).label);
        emit_group(&emitter, group);
    }
}
