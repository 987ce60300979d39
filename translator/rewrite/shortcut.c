#include "translator/rewrite/shortcut.h"

#include "common/array.h"
#include "runtime/accelerator.h"
#include "runtime/state.h"
#include "translator/arm/instruction.h"
#include "translator/rewrite/stub_source.h"

/* Every word has to be within one load's reach, of sp or of the runtime's data. */
enum { LOAD_REACH = 4000, IMMEDIATE_REACH = 1020 };

enum { MOST_EXITS = 2, HALF = ACCELERATOR_STATUS_CYCLES_SHIFT };

typedef struct {
    StubFrame *frame;
    const Stub *stub;
    Assembly *assembly;
    /* The scratch registers. `data` is used only if the stub has any. */
    Location value, answer, window, data;
    bool has_data;
    Target skipped, find_window, unmapped, refused, declined, changed, poll, started;
} Shortcut;

static bool is_in_reach(const Stub *stub)
{
    const Offload *offload = stub->offload;
    int64_t highest = 0;
    for (unsigned i = 0; offload->remembered && i < offload->remembered->len; i++)
        highest = MAX(highest, *AT(offload->remembered, int32_t, i));
    return highest + context_depth(&offload->context) < LOAD_REACH &&
           stub->memory_offset + stub_memory_bytes(offload) < LOAD_REACH;
}

bool shortcut_applies(const Stub *stub)
{
    const Offload *offload = stub->offload;
    bool is_thumb_1 = stub_runs_in_thumb(stub->image, offload->entry) &&
                      !image_architecture(stub->image)->has_thumb2;
    return (offload->remembered || offload->has_no_test) && !offload->launch && !is_thumb_1 &&
           is_in_reach(stub);
}

bool shortcut_has_exit(const Stub *stub, unsigned exit)
{
    return exit < MIN(stub->offload->exits->len, MOST_EXITS) && shortcut_applies(stub);
}

Target shortcut_exit_label(const Stub *stub, unsigned exit)
{
    CodeAddress entry = stub->offload->entry;
    return target_named(stub_runs_in_thumb(stub->image, entry), "finished_%x_%u",
                        address_of_bytes(entry), exit);
}

/* The register whose input word is at this offset, or LOC_PC. */
static Location register_at(const Context *context, int32_t offset)
{
    for (LocationSet set = context->inputs & LOCATIONS_REGISTERS; set; set &= set - 1)
        if (context_offset(context, locations_first(set)) == offset)
            return locations_first(set);
    return LOC_PC;
}

static LocationSet compared_registers(const Offload *offload)
{
    LocationSet compared = 0;
    for (unsigned i = 0; offload->remembered && i < offload->remembered->len; i++)
        compared |=
            LOCATION_BIT(register_at(&offload->context, *AT(offload->remembered, int32_t, i)));
    return compared;
}

/* No compiler pops a register that the program reserves, so what the function pops is ordinary. */
static LocationSet popped_around(Code *code, CodeAddress entry)
{
    const CodeFunction *function = code_function_at(code, entry);
    LocationSet popped = 0;
    for (unsigned i = 0; function && i < function->instructions->len; i++) {
        LocationSet written =
            code_instruction(code, *AT(function->instructions, CodeAddress, i))->transfers.writes;
        popped |= written & LOCATION_BIT(LOC_SP) ? written : 0;
    }
    return popped;
}

/* A handler may read a reserved register. One that the region writes may lag, but never be junk. */
static LocationSet borrowable(const StubFrame *frame)
{
    LocationSet ordinary = ~frame->live | LOCATION_BIT(LOC_LR) |
                           popped_around(frame->relocator->code, frame->stub->offload->entry);
    return (STUB_NEVER_RESERVED | (frame->context->outputs & ordinary)) & LOCATIONS_REGISTERS;
}

/* Takes the cheapest register. */
static Location borrow(const StubFrame *frame, LocationSet *taken)
{
    LocationSet compared = compared_registers(frame->stub->offload);
    Location best = LOC_PC;
    unsigned least = UINT_MAX;
    for (LocationSet set = borrowable(frame) & ~*taken; set; set &= set - 1) {
        Location location = locations_first(set);
        unsigned cost = stub_frame_cost_of(frame, location) + !!(compared & set & -set);
        best = cost < least ? location : best;
        least = MIN(least, cost);
    }
    *taken |= LOCATION_BIT(best);
    return best;
}

static void branch_if(const Shortcut *shortcut, const char *condition, Target target)
{
    assembly_emit(shortcut->assembly, "b%s %s", condition, target.label);
}

/* From ARMv7-A on, accesses to memory and to a device are not ordered with each other. */
static void emit_barrier(const Shortcut *shortcut)
{
    const ImageArchitecture *architecture = image_architecture(shortcut->stub->image);
    if (architecture->version >= 7 && architecture->profile != 'M')
        assembly_emit(shortcut->assembly, "dmb");
}

static void load_data_address(const Shortcut *shortcut)
{
    if (image_is_position_independent(shortcut->stub->image))
        assembly_load_address(shortcut->assembly, shortcut->data, target_at(shortcut->stub->data));
    else
        assembly_make_constant(shortcut->assembly, shortcut->data, shortcut->stub->data);
}

static void access_data(const Shortcut *shortcut, const char *mnemonic, Location location,
                        size_t offset)
{
    assembly_emit(shortcut->assembly, "%s r%d, [r%d, #%zu]", mnemonic, location, shortcut->data,
                  offset);
}

static void access_stack(const Shortcut *shortcut, const char *mnemonic, Location location,
                         int32_t offset)
{
    assembly_emit(shortcut->assembly, "%s r%d, [sp, #%d]", mnemonic, location,
                  stub_frame_offset(shortcut->frame, offset));
}

static void access_window(const Shortcut *shortcut, const char *mnemonic, Location location,
                          unsigned offset)
{
    assembly_emit(shortcut->assembly, "%s r%d, [r%d, #%u]", mnemonic, location, shortcut->window,
                  offset);
}

static size_t skips_offset(const Stub *stub)
{
    return stub->state_offset + offsetof(RegionState, skips);
}

static void load_window(const Shortcut *shortcut)
{
    if (image_is_linux(shortcut->stub->image))
        access_data(shortcut, "ldr", shortcut->window, offsetof(RuntimeState, window));
    else
        assembly_make_constant(shortcut->assembly, shortcut->window, shortcut->stub->window);
}

static void save_special_inputs(const Shortcut *shortcut)
{
    const Context *context = shortcut->frame->context;
    stub_frame_save_floats(shortcut->frame);
    if (context->inputs & LOCATION_BIT(LOC_TLS)) {
        assembly_emit(shortcut->assembly, "mrc p15, 0, r%d, c13, c0, 3", shortcut->value);
        access_stack(shortcut, "str", shortcut->value, context_offset(context, LOC_TLS));
    }
    if (context->needs_bias) {
        assembly_load_address(shortcut->assembly, shortcut->value, target_at(0));
        access_stack(shortcut, "str", shortcut->value, context_bias_offset(context));
    }
}

/* The gate and the claim. Where it can, each load is followed by something that does not need it.
 */
static void emit_claim(const Shortcut *shortcut)
{
    Assembly *assembly = shortcut->assembly;
    const Stub *stub = shortcut->stub;
    bool is_linux = image_is_linux(stub->image);
    bool has_gate = stub->offload->paying_cycles;
    if (has_gate || is_linux)
        load_data_address(shortcut);
    save_special_inputs(shortcut);
    assembly_place(assembly, shortcut->find_window);
    if (has_gate)
        access_data(shortcut, "ldr", shortcut->answer, skips_offset(stub));
    load_window(shortcut);
    assembly_make_constant(assembly, shortcut->value, stub->identity);
    if (has_gate) {
        assembly_emit(assembly, "subs r%d, #1", shortcut->answer);
        branch_if(shortcut, "pl", shortcut->skipped);
    }
    if (is_linux) {
        assembly_emit(assembly, "cmp r%d, #%d", shortcut->window, WINDOW_ABSENT);
        branch_if(shortcut, "ls", shortcut->unmapped);
    }
    access_window(shortcut, "ldr", shortcut->answer, ACCELERATOR_CLAIM);
    if (shortcut->has_data && !has_gate && !is_linux)
        load_data_address(shortcut);
    if (stub->offload->remembered)
        emit_barrier(shortcut);
    assembly_emit(assembly, "cmp r%d, r%d", shortcut->answer, shortcut->value);
    branch_if(shortcut, "ne", shortcut->refused);
}

/* ---- The test's memory ---- */

/* Comparisons wait until their scratch registers are needed again, so that no load stalls them. */
typedef struct {
    const Shortcut *shortcut;
    LocationSet spare;
    Location pairs[3][2]; /* those waiting, the oldest first */
    unsigned waiting;
    bool is_first;
} Comparer;

static void compare_oldest(Comparer *comparer)
{
    Assembly *assembly = comparer->shortcut->assembly;
    const Location *pair = comparer->pairs[0];
    if (!comparer->is_first && assembly->thumb)
        assembly_sized(assembly, 2, "it eq");
    assembly_emit(assembly, "cmp%s r%d, r%d", comparer->is_first ? "" : "eq", pair[0], pair[1]);
    comparer->is_first = false;
    comparer->spare |=
        (LOCATION_BIT(pair[0]) | LOCATION_BIT(pair[1])) & comparer->shortcut->frame->scratch;
    memmove(comparer->pairs, comparer->pairs + 1, --comparer->waiting * sizeof *comparer->pairs);
}

static Location take(Comparer *comparer, LocationSet among)
{
    while (!(comparer->spare & among))
        compare_oldest(comparer);
    Location taken = locations_first(comparer->spare & among);
    comparer->spare &= ~LOCATION_BIT(taken);
    return taken;
}

static void compare_later(Comparer *comparer, Location a, Location b)
{
    comparer->pairs[comparer->waiting][0] = a;
    comparer->pairs[comparer->waiting++][1] = b;
}

static void load_entry_sp(const Shortcut *shortcut, Location to)
{
    int32_t depth = stub_frame_offset(shortcut->frame, 0);
    if (depth <= IMMEDIATE_REACH) {
        assembly_emit(shortcut->assembly, "add r%d, sp, #%d", to, depth);
        return;
    }
    assembly_make_constant(shortcut->assembly, to, (uint32_t)depth);
    assembly_emit(shortcut->assembly, "add r%d, sp, r%d", to, to);
}

/* A test that has to run again writes these anew. */
static void recall_slack(const Shortcut *shortcut)
{
    const Offload *offload = shortcut->stub->offload;
    unsigned count = offload->context.slack_count;
    uint32_t first = shortcut->stub->memory_offset + 4 * (1 + offload->remembered->len);
    const Location in_turn[] = {shortcut->value, shortcut->answer};
    for (unsigned i = 0; i <= count; i++) {
        if (i < count)
            access_data(shortcut, "ldr", in_turn[i % 2], first + 4 * i);
        if (i > 0)
            access_stack(shortcut, "str", in_turn[(i - 1) % 2],
                         context_slack_offset(&offload->context, i - 1));
    }
}

/* Leaves the entry's sp in `value`. */
static void emit_comparison(const Shortcut *shortcut)
{
    const Offload *offload = shortcut->stub->offload;
    LocationSet own = LOCATION_BIT(shortcut->value) | LOCATION_BIT(shortcut->answer);
    LocationSet usable = own;
    /* Words in memory go faster with a third register, which repays finding the window again. */
    bool takes_window = locations_count(compared_registers(offload) & ~shortcut->frame->scratch &
                                        LOCATIONS_REGISTERS) +
                            2 <
                        offload->remembered->len;
    usable |= takes_window ? LOCATION_BIT(shortcut->window) : 0;
    Comparer comparer = {shortcut, usable, .is_first = true};
    uint32_t word = shortcut->stub->memory_offset;
    recall_slack(shortcut);
    FOR_EACH (int32_t, offset, offload->remembered) {
        Location now = register_at(&offload->context, *offset);
        Location last = take(&comparer, usable);
        access_data(shortcut, "ldr", last, word += 4);
        if (now == LOC_PC || shortcut->frame->scratch & LOCATION_BIT(now)) {
            now = take(&comparer, usable);
            access_stack(shortcut, "ldr", now, *offset);
        }
        compare_later(&comparer, last, now);
    }
    access_data(shortcut, "ldr", take(&comparer, LOCATION_BIT(shortcut->answer)),
                shortcut->stub->memory_offset);
    load_entry_sp(shortcut, take(&comparer, LOCATION_BIT(shortcut->value)));
    compare_later(&comparer, shortcut->answer, shortcut->value);
    while (comparer.waiting)
        compare_oldest(&comparer);
    if (takes_window)
        load_window(shortcut);
    branch_if(shortcut, "ne", shortcut->changed);
}

/* ---- The run ---- */

/* Goes on only for a run that paid and took this exit. The exits are checked in their order. */
static void emit_check(const Shortcut *shortcut, unsigned exit, Target otherwise)
{
    Assembly *assembly = shortcut->assembly;
    const Stub *stub = shortcut->stub;
    Location value = shortcut->value;
    if (!stub->offload->paying_cycles) {
        if (exit > 0)
            assembly_emit(assembly, "add r%d, r%d, #%u", value, value, 1U << HALF);
        assembly_emit(assembly, "cmp r%d, r%d, lsl #%d", value, shortcut->answer, HALF);
        branch_if(shortcut, "ne", otherwise);
        return;
    }
    /* With its halves swapped, the status less the expected one is the gain, or else is large. */
    if (exit > 0)
        assembly_emit(assembly, "sub r%d, r%d, #%u", value, value, 1U << HALF);
    else
        assembly_emit(assembly, "rsb r%d, r%d, r%d, ror #%d", value, value, shortcut->answer, HALF);
    assembly_emit(assembly, "cmp r%d, #%u", value, ACCELERATOR_STATUS_MOST_CYCLES);
    branch_if(shortcut, "hs", otherwise);
    access_data(shortcut, "str", value, stub->state_offset + offsetof(RegionState, credit));
}

/* The expected status is made while the doorbell is on its way, which costs nothing. */
static void emit_run(const Shortcut *shortcut)
{
    Assembly *assembly = shortcut->assembly;
    const Stub *stub = shortcut->stub;
    g_assert(stub->offload->paying_cycles <= ACCELERATOR_STATUS_MOST_CYCLES);
    emit_barrier(shortcut);
    access_window(shortcut, "str", shortcut->value, ACCELERATOR_START + 4 * stub->number);
    assembly_place(assembly, shortcut->poll);
    assembly_make_constant(assembly, shortcut->value,
                           (ACCELERATOR_STATUS_DONE << HALF) + stub->offload->paying_cycles);
    access_window(shortcut, "ldr", shortcut->answer, ACCELERATOR_STATUS);
    emit_barrier(shortcut);
    for (unsigned exit = 0; shortcut_has_exit(stub, exit); exit++) {
        Target next = assembly_new_label(assembly);
        emit_check(shortcut, exit, next);
        assembly_place(assembly, shortcut_exit_label(stub, exit));
        stub_frame_exit(shortcut->frame, exit);
        assembly_place(assembly, next);
    }
    assembly_emit(assembly, "cmp r%d, #0", shortcut->answer);
    branch_if(shortcut, "eq", shortcut->poll);
    branch_if(shortcut, "", shortcut->started);
}

static void emit_declines(const Shortcut *shortcut)
{
    Assembly *assembly = shortcut->assembly;
    if (image_is_linux(shortcut->stub->image)) {
        assembly_place(assembly, shortcut->unmapped);
        branch_if(shortcut, "eq", shortcut->declined);
        assembly_sized(assembly, 12, "call_map_window");
        branch_if(shortcut, "", shortcut->find_window);
    }
    assembly_place(assembly, shortcut->refused);
    assembly_emit(assembly, "cmp r%d, #0", shortcut->answer);
    branch_if(shortcut, "eq", shortcut->declined);
    access_window(shortcut, "str", shortcut->answer, ACCELERATOR_RELEASE);
    if (shortcut->stub->offload->paying_cycles) {
        branch_if(shortcut, "", shortcut->declined);
        assembly_place(assembly, shortcut->skipped);
        access_data(shortcut, "str", shortcut->answer, skips_offset(shortcut->stub));
    }
    assembly_place(assembly, shortcut->declined);
    stub_frame_decline(shortcut->frame);
}

static void emit_hand_over(const Shortcut *shortcut)
{
    Assembly *assembly = shortcut->assembly;
    if (shortcut->stub->offload->remembered) {
        assembly_place(assembly, shortcut->changed);
        assembly_emit(assembly, "mov r%d, #%d", shortcut->answer, NOT_STARTED);
    }
    assembly_place(assembly, shortcut->started);
    stub_frame_enter_function(shortcut->frame, shortcut->answer);
}

void shortcut_emit(StubFrame *frame)
{
    const Stub *stub = frame->stub;
    Assembly *assembly = frame->assembly;
    Shortcut shortcut = {.frame = frame, .stub = stub, .assembly = assembly};
    shortcut.has_data =
        image_is_linux(stub->image) || stub->offload->remembered || stub->offload->paying_cycles;
    LocationSet scratch = 0;
    shortcut.value = borrow(frame, &scratch);
    shortcut.answer = borrow(frame, &scratch);
    shortcut.window = borrow(frame, &scratch);
    shortcut.data = shortcut.has_data ? borrow(frame, &scratch) : LOC_PC;
    Target *labels[] = {&shortcut.skipped, &shortcut.find_window, &shortcut.unmapped,
                        &shortcut.refused, &shortcut.declined,    &shortcut.changed,
                        &shortcut.poll,    &shortcut.started};
    for (size_t i = 0; i < G_N_ELEMENTS(labels); i++)
        *labels[i] = assembly_new_label(assembly);

    stub_frame_plan(frame, scratch, shortcut.value);
    stub_frame_save(frame);
    emit_claim(&shortcut);
    if (stub->offload->remembered)
        emit_comparison(&shortcut);
    else
        load_entry_sp(&shortcut, shortcut.value);
    emit_run(&shortcut);
    emit_declines(&shortcut);
    emit_hand_over(&shortcut);
}
