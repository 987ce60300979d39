#include "translator/rewrite/stub_frame.h"

#include "common/array.h"
#include "translator/analysis/liveness.h"
#include "translator/rewrite/float_registers.h"

#define LOCATIONS_CONDITION (LOCATION_BIT(LOC_Q) - LOCATION_BIT(LOC_N))
#define LOCATIONS_GE (LOCATION_BIT(LOC_TLS) - LOCATION_BIT(LOC_GE0))

/* The words that a set takes. All flags share one, for which LOC_N stands. */
static LocationSet words_of(LocationSet set)
{
    return context_words(set & (LOCATIONS_REGISTERS | LOCATIONS_FLAGS));
}

static const RegionExit *exit_of(const StubFrame *frame, unsigned number)
{
    return AT(frame->stub->offload->exits, RegionExit, number);
}

StubFrame stub_frame_new(const Stub *stub, const Relocator *relocator, CompiledFunction function,
                         Assembly *assembly)
{
    const Context *context = &stub->offload->context;
    LocationSet live = liveness_at(relocator->code, stub->offload->entry) | context->inputs;
    FOR_EACH (RegionExit, exit, stub->offload->exits)
        live |= exit->live & ~context->outputs;
    return (StubFrame){stub, context, relocator, assembly, function, .live = live};
}

unsigned stub_frame_cost_of(const StubFrame *frame, Location location)
{
    LocationSet bit = LOCATION_BIT(location);
    if (!(frame->live & bit))
        return 0;
    return !(frame->context->inputs & bit) + !(frame->context->outputs & bit);
}

void stub_frame_plan(StubFrame *frame, LocationSet scratch, Location vehicle)
{
    const Context *context = frame->context;
    frame->scratch = scratch | LOCATIONS_CONDITION | (frame->function.clobbers & LOCATIONS_FLAGS);
    frame->vehicle = vehicle;
    LocationSet at_risk = frame->live & frame->scratch;
    /* The circuit changes only some bits of the flags' word. */
    frame->stored = words_of(context->inputs | (context->outputs & (at_risk | LOCATIONS_FLAGS)));
    frame->early = words_of(at_risk) & ~frame->stored;
    frame->late = words_of(frame->live & frame->function.clobbers) & ~frame->stored & ~frame->early;
}

int32_t stub_frame_offset(const StubFrame *frame, int32_t offset)
{
    return offset + (int32_t)(context_depth(frame->context) + 4 * locations_count(frame->early));
}

Target stub_frame_software(const StubFrame *frame)
{
    return relocate_label(frame->stub->offload->entry, frame->stub->offload->entry);
}

/* ---- Moves ---- */

/* The flags, and in Thumb-1 the high registers, travel through the vehicle. */
static LocationSet indirect(const StubFrame *frame)
{
    enum { LOW_REGISTERS = 0xff };
    return assembly_is_thumb_1(frame->assembly) ? ~(LocationSet)LOW_REGISTERS : LOCATIONS_FLAGS;
}

static void board_vehicle(const StubFrame *frame, Location from)
{
    if (from == LOC_N)
        assembly_read_flags(frame->assembly, frame->vehicle);
    else
        assembly_emit(frame->assembly, "mov r%d, r%d", frame->vehicle, from);
}

static void leave_vehicle(const StubFrame *frame, Location to, LocationSet changed)
{
    if (to == LOC_N)
        assembly_write_flags(frame->assembly, frame->vehicle, changed & LOCATIONS_GE);
    else
        assembly_emit(frame->assembly, "mov r%d, r%d", to, frame->vehicle);
}

static void push(const StubFrame *frame, LocationSet set)
{
    assembly_transfer_list(frame->assembly, "push", set & ~indirect(frame));
    for (set &= indirect(frame); set; set &= set - 1) {
        board_vehicle(frame, locations_first(set));
        assembly_transfer_list(frame->assembly, "push", LOCATION_BIT(frame->vehicle));
    }
}

static void pop_indirect(const StubFrame *frame, LocationSet set, LocationSet needed)
{
    for (int location = LOC_N; location >= LOC_R0; location--) {
        if (!(set & indirect(frame) & LOCATION_BIT(location)))
            continue;
        assembly_transfer_list(frame->assembly, "pop", LOCATION_BIT(frame->vehicle));
        if (needed & LOCATION_BIT(location))
            leave_vehicle(frame, location, 0);
    }
}

/* The first words of the context block, as many as one instruction can move without much waste. A
 * stub is seldom in the instruction cache, so its size counts for more than its cycles. */
static LocationSet leading_words(const StubFrame *frame, LocationSet wanted, LocationSet harmless)
{
    enum { WANTED_PER_WASTED = 4 };
    LocationSet present = (frame->context->inputs | frame->context->outputs) & LOCATIONS_REGISTERS;
    LocationSet best = 0;
    LocationSet leading = 0;
    for (; present & -present & (wanted | harmless); present &= present - 1) {
        leading |= present & -present;
        if (present & -present & wanted &&
            locations_count(leading & wanted) >=
                WANTED_PER_WASTED * locations_count(leading & ~wanted))
            best = leading;
    }
    return locations_count(best) > 1 && !assembly_is_thumb_1(frame->assembly) ? best : 0;
}

/* `below` is how far sp is below the context block. */
static void move_word(const StubFrame *frame, const char *mnemonic, Location through,
                      Location location, unsigned below)
{
    const Context *context = frame->context;
    assembly_emit(frame->assembly, "%s r%d, [sp, #%u]", mnemonic, through,
                  below + context_depth(context) + context_offset(context, location));
}

static void move_words(const StubFrame *frame, const char *mnemonic, LocationSet set,
                       unsigned below)
{
    for (; set; set &= set - 1)
        move_word(frame, mnemonic, locations_first(set), locations_first(set), below);
}

static void load_indirect(const StubFrame *frame, LocationSet set, LocationSet changed,
                          unsigned below)
{
    for (set &= indirect(frame); set; set &= set - 1) {
        move_word(frame, "ldr", frame->vehicle, locations_first(set), below);
        leave_vehicle(frame, locations_first(set), changed);
    }
}

/* ---- In ---- */

void stub_frame_save(const StubFrame *frame)
{
    Assembly *assembly = frame->assembly;
    LocationSet direct = frame->stored & ~indirect(frame);
    LocationSet together = leading_words(frame, direct, LOCATIONS_REGISTERS);
    assembly_move_sp(assembly, -(int32_t)context_depth(frame->context));
    assembly_transfer_list(assembly, "stm sp,", together);
    move_words(frame, "str", direct & ~together, 0);
    push(frame, frame->early);
    for (LocationSet set = frame->stored & indirect(frame); set; set &= set - 1) {
        board_vehicle(frame, locations_first(set));
        move_word(frame, "str", frame->vehicle, locations_first(set),
                  4 * locations_count(frame->early));
    }
}

void stub_frame_save_floats(const StubFrame *frame)
{
    float_registers_save(frame->context, stub_frame_offset(frame, 0), frame->vehicle,
                         frame->assembly);
}

void stub_frame_enter_function(const StubFrame *frame, Location status)
{
    push(frame, frame->late);
    if (status != LOC_PC)
        assembly_emit(frame->assembly, "mov r1, r%d", status);
    assembly_emit(frame->assembly, "add r0, sp, #%u",
                  4 * locations_count(frame->early | frame->late));
}

/* ---- Out ---- */

void stub_frame_leave_function(const StubFrame *frame, const RegionExit *exit)
{
    LocationSet kept = exit ? exit->live & ~frame->context->outputs : frame->live;
    assembly_move_sp(frame->assembly, (int32_t)frame->function.stack_bytes);
    assembly_transfer_list(frame->assembly, "pop", frame->late);
    move_words(frame, "ldr", kept & frame->function.clobbers & ~frame->scratch & frame->stored,
               4 * locations_count(frame->early));
}

static void restore(const StubFrame *frame, LocationSet live, LocationSet outputs,
                    int32_t sp_offset)
{
    Assembly *assembly = frame->assembly;
    const Context *context = frame->context;
    LocationSet changed = live & (outputs | frame->scratch);
    LocationSet from_context = words_of(changed) & (frame->stored | words_of(outputs));
    LocationSet spilled_directly = frame->early & ~indirect(frame);
    unsigned below = 4 * locations_count(spilled_directly);
    pop_indirect(frame, frame->early, words_of(changed));
    float_registers_restore(context, outputs & live, (int32_t)(below + context_depth(context)),
                            frame->vehicle, assembly);
    load_indirect(frame, from_context, changed, below);
    assembly_transfer_list(assembly, "pop", spilled_directly);

    LocationSet direct = from_context & ~indirect(frame);
    LocationSet harmless = (frame->stored | ~live) & (STUB_NEVER_RESERVED | context->outputs);
    LocationSet together = leading_words(frame, direct, harmless);
    assembly_transfer_list(assembly, "ldm sp,", together);
    move_words(frame, "ldr", direct & ~together, 0);
    assembly_move_sp(assembly, (int32_t)context_depth(context) + sp_offset);
}

void stub_frame_decline(const StubFrame *frame)
{
    restore(frame, frame->live, 0, 0);
    assembly_jump(frame->assembly, stub_frame_software(frame), ~frame->live);
}

void stub_frame_exit(const StubFrame *frame, unsigned number)
{
    CodeAddress entry = frame->stub->offload->entry;
    const RegionExit *exit = exit_of(frame, number);
    g_assert(exit->sp_offset >= -(int64_t)frame->context->frame_bytes);
    restore(frame, exit->live, frame->context->outputs, exit->sp_offset);
    assembly_place(frame->assembly, stub_exit_label(frame->stub->image, entry, number));
    assembly_jump(frame->assembly,
                  exit->address == entry ? stub_frame_software(frame)
                                         : relocate_resolve(frame->relocator, exit->address),
                  ~exit->live);
}
