#include "translator/rewrite/patch.h"

#include "common/array.h"
#include "translator/analysis/liveness.h"
#include "translator/analysis/region.h"
#include "translator/rewrite/landings.h"
#include "translator/rewrite/relocate.h"

enum { PATCH_RADIUS = 64, NARROW_RADIUS = 2000, WIDE_RADIUS = 16384 };

typedef struct {
    Code *code;
    uint32_t origin;
    const GArray *excluded;
    GHashTable *taken; /* CodeAddress: the entries, and all that is displaced so far */
    GArray *patches;
} Planner;

/* ---- Loops ---- */

static bool loop_has(const CodeLoop *loop, CodeAddress address)
{
    return code_find(loop->instructions, address, NULL);
}

static bool runs_on(const Instruction *instruction)
{
    return instruction->flow == FLOW_NEXT || instruction->conditional;
}

static bool is_way_in(Code *code, const CodeLoop *loop, CodeAddress entry)
{
    FOR_EACH (CodeAddress, address, loop->function->instructions) {
        const Instruction *from = code_instruction(code, *address);
        bool leads_there = (from->flow == FLOW_JUMP && from->target == entry) ||
                           (runs_on(from) && *address + from->size == entry);
        if (leads_there && !loop_has(loop, *address))
            return true;
    }
    return false;
}

const CodeLoop *patch_loop_entered_at(Code *code, CodeAddress entry)
{
    const CodeFunction *function = code_function_at(code, entry);
    for (unsigned i = 0; function && i < function->loops->len; i++) {
        const CodeLoop *loop = function->loops->pdata[i];
        if (loop->header == entry || (loop_has(loop, entry) && is_way_in(code, loop, entry)))
            return loop;
    }
    return NULL;
}

/* ---- Room for a jump ---- */

static bool has_thumb2(const Planner *planner)
{
    return image_architecture(code_image(planner->code))->has_thumb2;
}

static JumpForm choose_form(const Planner *planner, CodeAddress address)
{
    bool thumb = address_is_thumb(address);
    bool thumb_1 = thumb && !has_thumb2(planner);
    uint32_t reach = thumb_1 ? REACH_THUMB_1_CALL : thumb ? REACH_THUMB_2 : REACH_A32;
    bool near = assembly_reaches(planner->origin, address, reach);
    if (!thumb_1 && near)
        return (JumpForm){.kind = JUMP_BRANCH};
    if (!thumb_1 && !image_is_position_independent(code_image(planner->code)))
        return (JumpForm){.kind = JUMP_LOAD};
    LocationSet dead = ~liveness_at(planner->code, address) & LOCATIONS_REGISTERS;
    if (near)
        return (JumpForm){.kind = dead & LOCATION_BIT(LOC_LR) ? JUMP_LINK : JUMP_PUSH_LINK};
    dead &= thumb ? 0xff : LOCATIONS_REGISTERS;
    return dead ? (JumpForm){JUMP_ADD, __builtin_ctz(dead)} : (JumpForm){.kind = JUMP_VIA_STACK};
}

static unsigned size_of(JumpForm form, CodeAddress address)
{
    return jump_encode(form, address, 0).size;
}

static bool is_excluded(const Planner *planner, CodeAddress address)
{
    if (!planner->excluded)
        return false;
    FOR_EACH (Cut, cut, planner->excluded)
        if (address_of_bytes(address) >= cut->start && address_of_bytes(address) < cut->end)
            return true;
    return false;
}

static bool is_taken(const Planner *planner, CodeAddress address)
{
    return g_hash_table_contains(planner->taken, GUINT_TO_POINTER(address)) ||
           is_excluded(planner, address);
}

/* The instructions that free so many bytes at an address, or NULL if they may not be covered. */
static GArray *find_run(const Planner *planner, const Landings *landings, CodeAddress start,
                        unsigned bytes)
{
    g_autoptr(GArray) run = ARRAY_OF(CodeAddress);
    const Instruction *previous = NULL;
    unsigned it_left = 0;
    for (CodeAddress at = start; at - start < bytes || it_left > 0; at += previous->size) {
        if (previous && (!runs_on(previous) || landings_has(landings, at) ||
                         is_taken(planner, at) || landings_is_literal(landings, at)))
            return NULL;
        previous = previous ? code_next_instruction(planner->code, previous)
                            : code_instruction(planner->code, at);
        if (!relocate_is_possible(planner->code, previous))
            return NULL;
        it_left = it_left ? it_left - 1 : previous->it_length;
        g_array_append_val(run, at);
    }
    return g_steal_pointer(&run);
}

static void add_patch(Planner *planner, Patch patch)
{
    FOR_EACH (CodeAddress, address, patch.displaced)
        g_hash_table_add(planner->taken, GUINT_TO_POINTER(*address));
    g_array_append_val(planner->patches, patch);
}

/* Leaves `veneer` at the entry itself if one has yet to be found. */
static const char *plan_entry(Planner *planner, CodeAddress entry)
{
    const Instruction *first = code_instruction(planner->code, entry);
    if (first->flow == FLOW_TRAP)
        return "there is no instruction there";
    if (is_excluded(planner, entry))
        return "it is excluded";
    if (first->in_it_block)
        return "it lies inside an IT block";
    if (!relocate_is_possible(planner->code, first))
        return "its first instruction depends on its own address, and cannot be moved";

    Patch patch = {.address = entry, .form = choose_form(planner, entry)};
    unsigned size = size_of(patch.form, entry);
    bool covers_one = size <= first->size && first->it_length == 0;
    g_autoptr(Landings) landings =
        covers_one ? NULL : landings_around(planner->code, entry, PATCH_RADIUS);
    patch.displaced = find_run(planner, landings, entry, size);
    if (!patch.displaced) {
        patch.veneer = entry;
        bool wide = first->size == 4 && (!address_is_thumb(entry) || has_thumb2(planner));
        patch.veneer_form.kind = wide ? JUMP_BRANCH : JUMP_NARROW;
        patch.displaced = find_run(planner, landings, entry, size_of(patch.veneer_form, entry));
    }
    if (!patch.displaced)
        return "it begins an IT block that control may enter in the middle";
    add_patch(planner, patch);
    return NULL;
}

/* ---- Room for a veneer ---- */

/* The instructions that make room are slowed by two jumps. That costs least in the entry's own
 * loop, which from now on runs in hardware or in its copy, and then outside loops. */
static unsigned slowdown(const CodeFunction *function, const CodeLoop *own, CodeAddress entry,
                         CodeAddress address)
{
    if (own && loop_has(own, address))
        return 0;
    unsigned cost = function->entry == entry || (own && function == own->function) ? 1 : 2;
    for (unsigned i = 0; i < function->loops->len; i++)
        cost += loop_has(function->loops->pdata[i], address) ? 2 : 0;
    return cost;
}

static bool try_room(const Planner *planner, const Landings *landings, const Patch *needy,
                     CodeAddress start, Patch *room)
{
    if (address_is_thumb(start) != address_is_thumb(needy->address) || is_taken(planner, start) ||
        landings_is_literal(landings, start) || code_instruction(planner->code, start)->in_it_block)
        return false;
    JumpForm form = choose_form(planner, start);
    unsigned own = size_of(form, start);
    GArray *run = find_run(planner, landings, start, own + size_of(needy->form, start + own));
    if (!run)
        return false;
    g_clear_pointer(&room->displaced, g_array_unref);
    *room = (Patch){.address = start, .displaced = run, .form = form};
    return true;
}

static bool plan_veneer(Planner *planner, Patch *needy)
{
    CodeAddress entry = needy->address;
    uint32_t radius = needy->veneer_form.kind == JUMP_NARROW ? NARROW_RADIUS : WIDE_RADIUS;
    g_autoptr(Landings) landings = landings_around(planner->code, entry, radius + PATCH_RADIUS);
    const CodeLoop *own = patch_loop_entered_at(planner->code, entry);
    const GPtrArray *functions = landings_functions(landings);
    Patch room = {0};
    uint64_t best = UINT64_MAX;
    for (unsigned i = 0; i < functions->len; i++) {
        const CodeFunction *function = functions->pdata[i];
        FOR_EACH (CodeAddress, address, function->instructions) {
            uint32_t distance = MAX(*address, entry) - MIN(*address, entry);
            if (distance > radius)
                continue;
            uint64_t cost = (uint64_t)slowdown(function, own, entry, *address) << 32 | distance;
            if (cost < best && try_room(planner, landings, needy, *address, &room))
                best = cost;
        }
    }
    if (!room.displaced)
        return false;
    needy->veneer = room.address + size_of(room.form, room.address);
    add_patch(planner, room);
    return true;
}

void patch_clear(void *patch)
{
    g_array_unref(((Patch *)patch)->displaced);
}

GArray *patches_plan(Code *code, uint32_t origin, const GArray *entries, const GArray *excluded,
                     CodeAddress *stuck, const char **obstacle)
{
    g_autoptr(GHashTable) taken = g_hash_table_new(NULL, NULL);
    g_autoptr(GArray) patches = ARRAY_OF(Patch);
    g_array_set_clear_func(patches, patch_clear);
    Planner planner = {code, origin, excluded, taken, patches};
    *obstacle = NULL;
    for (unsigned i = 0; i < entries->len && !*obstacle; i++) {
        *stuck = *AT(entries, CodeAddress, i);
        if (!g_hash_table_add(taken, GUINT_TO_POINTER(*stuck)))
            *obstacle = "something else already begins there";
    }
    for (unsigned i = 0; i < entries->len && !*obstacle; i++) {
        *stuck = *AT(entries, CodeAddress, i);
        *obstacle = plan_entry(&planner, *stuck);
    }
    for (unsigned i = 0; i < entries->len && !*obstacle; i++) {
        Patch *patch = AT(patches, Patch, i);
        *stuck = patch->address;
        if (patch->veneer && !plan_veneer(&planner, patch))
            *obstacle = "there is no room for a jump there, and none for a veneer nearby";
    }
    return *obstacle ? NULL : g_steal_pointer(&patches);
}

/* A program gets many of these patches, so neighbours share their landings. */
static const Landings *shared_landings(Code *code, CodeAddress address)
{
    enum { STRETCH = 4096 };
    CodeAddress center = (address & -STRETCH) + STRETCH / 2 + address_is_thumb(address);
    GHashTable *memo = code_memo(code, "landings", (GDestroyNotify)landings_free);
    if (!g_hash_table_contains(memo, GUINT_TO_POINTER(center)))
        g_hash_table_insert(memo, GUINT_TO_POINTER(center),
                            landings_around(code, center, STRETCH / 2 + PATCH_RADIUS));
    return g_hash_table_lookup(memo, GUINT_TO_POINTER(center));
}

bool patch_plan_within(Code *code, uint32_t origin, CodeAddress entry, CodeAddress end,
                       Patch *patch)
{
    g_autoptr(GHashTable) taken = g_hash_table_new(NULL, NULL);
    g_hash_table_add(taken, GUINT_TO_POINTER(end));
    Planner planner = {.code = code, .origin = origin, .taken = taken};
    *patch = (Patch){.address = entry, .form = choose_form(&planner, entry)};
    unsigned size = size_of(patch->form, entry);
    bool covers_one = size <= code_instruction(code, entry)->size;
    patch->displaced =
        find_run(&planner, covers_one ? NULL : shared_landings(code, entry), entry, size);
    return patch->displaced;
}

/* ---- Carrying out the plan ---- */

Target patch_landing(const Patch *patch)
{
    return target_named(address_is_thumb(patch->address), "landing_%x",
                        address_of_bytes(patch->address));
}

void patch_emit_landing(const Patch *patch, Code *code, Assembly *assembly)
{
    assembly_mode(assembly, address_is_thumb(patch->address));
    assembly_place(assembly, patch_landing(patch));
    if (patch->form.kind != JUMP_PUSH_LINK)
        return;
    Borrowed low = assembly_borrow(assembly, 1, ~liveness_at(code, patch->address), 0);
    assembly_emit(assembly, "ldr r%d, [sp, #%d]", low.registers[0], low.pushed ? 4 : 0);
    assembly_emit(assembly, "mov lr, r%d", low.registers[0]);
    assembly_give_back(assembly, &low);
    assembly_move_sp(assembly, 4);
}

static void write_jump(const Image *image, uint8_t *file, JumpForm form, CodeAddress from,
                       uint32_t to)
{
    Jump jump = jump_encode(form, from, to);
    memcpy(file + image_file_offset(image, address_of_bytes(from)), jump.bytes, jump.size);
}

void patch_apply(const Patch *patch, const Image *image, uint32_t landing, uint8_t *file)
{
    if (patch->veneer)
        write_jump(image, file, patch->veneer_form, patch->address, patch->veneer);
    write_jump(image, file, patch->form, patch->veneer ? patch->veneer : patch->address, landing);
}
