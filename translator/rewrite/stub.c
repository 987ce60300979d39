/* The stack while the C function runs, from the entry's sp downwards:
 *
 *     frames of inlined callees | context block | other saved registers | the function's own */
#include "translator/rewrite/stub.h"

#include "common/array.h"
#include "runtime/accelerator.h"
#include "runtime/state.h"
#include "translator/analysis/liveness.h"
#include "translator/rewrite/float_registers.h"

#define LOCATIONS_GE (LOCATION_BIT(LOC_TLS) - LOCATION_BIT(LOC_GE0))

typedef struct {
    const Stub *stub;
    const Context *context;
    const Relocator *relocator;
    Assembly *assembly;
    uint32_t name;
    LocationSet live; /* at the entry */
    CompiledFunction function;
    LocationSet spilled; /* saved outside the context block */
    uint32_t depth;      /* of all that is saved, below the entry's sp */
} Frame;

/* Before ARMv6T2, Thumb cannot reach the flags, so a core that has A32 uses that. */
static bool runs_in_thumb(const Image *image, CodeAddress entry)
{
    const ImageArchitecture *architecture = image_architecture(image);
    return address_is_thumb(entry) && (architecture->has_thumb2 || architecture->profile == 'M');
}

Target stub_label(CodeAddress entry)
{
    return target_named(address_is_thumb(entry), "stub_%x", address_of_bytes(entry));
}

Target stub_exit_label(const Image *image, CodeAddress entry, unsigned exit)
{
    return target_named(runs_in_thumb(image, entry), "restored_%x_%u", address_of_bytes(entry),
                        exit);
}

/* ---- The C function ---- */

static void write_inputs(const Context *context, GString *source)
{
    g_string_append_printf(source, "    uint32_t sp = block + %u;\n", context_depth(context));
    if (context->inputs & LOCATION_BIT(LOC_TLS))
        g_string_append_printf(source, "    context_put(sp, %d, thread_pointer());\n",
                               context_offset(context, LOC_TLS));
    if (context->needs_bias)
        g_string_append_printf(source, "    context_put(sp, %d, load_bias());\n",
                               context_bias_offset(context));
}

unsigned stub_memory_bytes(const Offload *offload)
{
    return offload->remembered ? 4 * (offload->remembered->len + 1) : 0;
}

/* The memory is only touched under the claim, so no interrupt can leave it half written. */
static void write_remembered_test(const Stub *stub, GString *source)
{
    const GArray *offsets = stub->offload->remembered;
    uint32_t name = address_of_bytes(stub->offload->entry);
    g_string_append_printf(source,
                           "    if (UNLIKELY(!entry_pays_%x(sp)) || !claim(window))\n"
                           "        LEAVE(decline_%x);\n"
                           "    uint32_t *memory = test_memory(%u);\n"
                           "    uint32_t changes = memory[0] ^ sp;\n",
                           name, name, stub->memory_offset);
    for (unsigned i = 0; i < offsets->len; i++)
        g_string_append_printf(source, "    changes |= memory[%u] ^ context_get(sp, %d);\n", i + 1,
                               *AT(offsets, int32_t, i));
    g_string_append_printf(source,
                           "    if (UNLIKELY(changes)) {\n"
                           "        barrier();\n"
                           "        if (UNLIKELY(!dependence_test_%x(sp, &edges))) {\n"
                           "            release(window);\n"
                           "            LEAVE(decline_%x);\n"
                           "        }\n"
                           "        configure(window, region, edges);\n"
                           "        barrier();\n"
                           "        memory[0] = edges ? 0 : sp;\n",
                           name, name);
    for (unsigned i = 0; i < offsets->len; i++)
        g_string_append_printf(source, "        memory[%u] = context_get(sp, %d);\n", i + 1,
                               *AT(offsets, int32_t, i));
    g_string_append(source, "    }\n");
}

static void write_exit(const Offload *offload, unsigned number, GString *source)
{
    float_registers_restore(&offload->context, AT(offload->exits, RegionExit, number)->live,
                            source);
    g_string_append_printf(source, "    LEAVE(exit_%x_%u);\n", address_of_bytes(offload->entry),
                           number);
}

void stub_write_source(const Stub *stub, const Image *image, GString *source)
{
    const Offload *offload = stub->offload;
    uint32_t name = address_of_bytes(offload->entry);
    /* An end is at most 30 instructions, and in Thumb-1 more to step over a large frame. */
    unsigned end_lines = 32 + offload->context.frame_bytes / 1000;
    g_string_append(source, "\n#undef LEAVE_PADDING\n#define LEAVE_PADDING \"");
    while (end_lines--)
        g_string_append(source, "\\n");
    g_string_append_printf(source, "\"\n#pragma GCC target(\"%s\")\n%s\n",
                           runs_in_thumb(image, offload->entry) ? "thumb" : "arm",
                           offload->dependence_test);
    if (offload->launch)
        g_string_append_printf(source,
                               "%s\n#define entry_pays_%x(sp) veal_may_pay(%u, count_%x(sp))\n",
                               offload->launch, name, stub->number, name);
    g_string_append_printf(source,
                           "STUB offload_%x(uint32_t block)\n{\n"
                           "    const Region region = {%u, %u, %u, %u};\n",
                           name, stub->number, offload->edge_count, offload->paying_cycles,
                           offload->patience);
    write_inputs(&offload->context, source);
    g_string_append_printf(source,
                           "    Window window;\n    uint32_t edges = 0;\n"
                           "    if (UNLIKELY(!window_find(&window)))\n        LEAVE(decline_%x);\n",
                           name);
    float_registers_save(&offload->context, source);
    if (offload->remembered)
        write_remembered_test(stub, source);
    else
        g_string_append_printf(
            source,
            "    if (UNLIKELY(!entry_pays_%x(sp)) ||\n"
            "        UNLIKELY(!dependence_test_%x(sp, &edges)) || !claim(window))\n"
            "        LEAVE(decline_%x);\n"
            "    configure(window, region, edges);\n",
            name, name, name);
    if (offload->launch) {
        g_string_append_printf(source,
                               "    if (UNLIKELY(!veal_launch(window, region, sp, launch_%x())))\n"
                               "        LEAVE(decline_%x);\n",
                               name, name);
        write_exit(offload, 0, source);
        g_string_append(source, "}\n");
        return;
    }
    g_string_append(source, "    uint16_t status = offload(window, region, sp);\n"
                            "    switch (__builtin_expect(status, EXIT(0))) {\n");
    for (unsigned i = 0; i < offload->exits->len; i++) {
        g_string_append_printf(source, "    case EXIT(%u):\n", i);
        write_exit(offload, i, source);
    }
    g_string_append(source, "    }\n    raise_fault();\n}\n");
}

/* ---- Saving and restoring ---- */

/* All flags share a word, so a set has either all of them or none. */
static LocationSet whole_words(LocationSet set)
{
    return (set & LOCATIONS_REGISTERS) | (set & LOCATIONS_FLAGS ? LOCATIONS_FLAGS : 0);
}

static LocationSet stored_inputs(const Context *context)
{
    return whole_words(context->inputs | (context->outputs & LOCATIONS_FLAGS));
}

static unsigned words_in(LocationSet set)
{
    return locations_count(set & (LOCATIONS_REGISTERS | LOCATION_BIT(LOC_N)));
}

static void plan_frame(Frame *frame)
{
    const Offload *offload = frame->stub->offload;
    frame->live = liveness_at(frame->relocator->code, offload->entry) | frame->context->inputs;
    FOR_EACH (RegionExit, exit, offload->exits)
        frame->live |= exit->live & ~frame->context->outputs;
    frame->spilled =
        whole_words(frame->live & frame->function.clobbers) & ~stored_inputs(frame->context);
    frame->depth = (context_depth(frame->context) + 4 * words_in(frame->spilled) + 7) & ~7U;
}

/* From the bottom of what is saved. LOC_N stands for the flags. */
static unsigned slot(const Frame *frame, Location location, LocationSet from_context)
{
    if (from_context & LOCATION_BIT(location))
        return frame->depth + context_offset(frame->context, location);
    g_assert(frame->spilled & LOCATION_BIT(location));
    return 4 * words_in(frame->spilled & (LOCATION_BIT(location) - 1));
}

/* The flags, and in Thumb-1 the high registers, travel through r0. */
static bool goes_through_r0(const Frame *frame, Location location)
{
    return location == LOC_N || (location > 7 && assembly_is_thumb_1(frame->assembly));
}

static void emit_save(const Frame *frame)
{
    Assembly *assembly = frame->assembly;
    LocationSet inputs = stored_inputs(frame->context);
    assembly_move_sp(assembly, -(int32_t)frame->depth);
    for (Location location = LOC_R0; location <= LOC_N; location++) {
        if (!((inputs | frame->spilled) & LOCATION_BIT(location)))
            continue;
        if (location == LOC_N)
            assembly_read_flags(assembly, LOC_R0);
        else if (goes_through_r0(frame, location))
            assembly_emit(assembly, "mov r0, r%d", location);
        assembly_emit(assembly, "str r%d, [sp, #%u]",
                      goes_through_r0(frame, location) ? 0 : location,
                      slot(frame, location, inputs));
    }
    assembly_emit(assembly, "add r0, sp, #%u", frame->depth - context_depth(frame->context));
}

static void emit_restore(const Frame *frame, LocationSet live, LocationSet outputs,
                         int32_t sp_offset)
{
    Assembly *assembly = frame->assembly;
    LocationSet changed = live & (outputs | frame->function.clobbers);
    LocationSet from_context = stored_inputs(frame->context) | outputs;
    for (int location = LOC_N; location >= LOC_R0; location--) {
        if (!(whole_words(changed) & LOCATION_BIT(location)))
            continue;
        assembly_emit(assembly, "ldr r%d, [sp, #%u]",
                      goes_through_r0(frame, location) ? 0 : location,
                      frame->function.stack_bytes + slot(frame, location, from_context));
        if (location == LOC_N)
            assembly_write_flags(assembly, LOC_R0, changed & LOCATIONS_GE);
        else if (goes_through_r0(frame, location))
            assembly_emit(assembly, "mov r%d, r0", location);
    }
    assembly_move_sp(assembly, (int32_t)(frame->function.stack_bytes + frame->depth) + sp_offset);
}

/* ---- The macros ---- */

static Target software(const Frame *frame)
{
    return relocate_label(frame->stub->offload->entry, frame->stub->offload->entry);
}

static void leave_gate(const Frame *frame, const Borrowed *scratch, bool keeps_flags)
{
    if (keeps_flags)
        assembly_write_flags(frame->assembly, scratch->registers[2], false);
    assembly_give_back(frame->assembly, scratch);
}

/* While the runtime backs off, entries are counted down and declined before anything is saved. */
static void emit_gate(const Frame *frame)
{
    Assembly *assembly = frame->assembly;
    bool keeps_flags = frame->live & (LOCATION_BIT(LOC_Q) - LOCATION_BIT(LOC_N));
    Borrowed scratch = assembly_borrow(assembly, keeps_flags ? 3 : 2, ~frame->live, 0);
    Location address = scratch.registers[0];
    Location skips = scratch.registers[1];
    Target open = assembly_new_label(assembly);
    assembly_load_address(assembly, address,
                          target_at(frame->stub->state + offsetof(RegionState, skips)));
    if (keeps_flags)
        assembly_read_flags(assembly, scratch.registers[2]);
    assembly_emit(assembly, "ldr r%d, [r%d]", skips, address);
    assembly_emit(assembly, "subs r%d, #1", skips);
    assembly_emit(assembly, "bmi %s", open.label);
    assembly_emit(assembly, "str r%d, [r%d]", skips, address);
    leave_gate(frame, &scratch, keeps_flags);
    assembly_jump(assembly, software(frame), ~frame->live);
    assembly_place(assembly, open);
    leave_gate(frame, &scratch, keeps_flags);
}

static void emit_entry(const Frame *frame)
{
    Assembly *assembly = frame->assembly;
    CodeAddress entry = frame->stub->offload->entry;
    assembly_note(assembly, "    .macro enter_%x", frame->name);
    assembly->in_macro = true;
    patch_emit_landing(frame->stub->patch, frame->relocator->code, assembly);
    assembly_place(assembly, stub_label(entry));
    if (assembly->thumb != runs_in_thumb(assembly->image, entry))
        assembly_switch_mode(assembly);
    if (frame->stub->offload->paying_cycles)
        emit_gate(frame);
    emit_save(frame);
    assembly_note(assembly, "    .endm");
    assembly->in_macro = false;
}

static void emit_decline(const Frame *frame)
{
    assembly_note(frame->assembly, "    .macro decline_%x", frame->name);
    frame->assembly->in_macro = true;
    emit_restore(frame, frame->live, 0, 0);
    assembly_jump(frame->assembly, software(frame), ~frame->live);
    assembly_note(frame->assembly, "    .endm");
    frame->assembly->in_macro = false;
}

static void emit_exit(const Frame *frame, unsigned number)
{
    Assembly *assembly = frame->assembly;
    const Offload *offload = frame->stub->offload;
    const RegionExit *exit = AT(offload->exits, RegionExit, number);
    g_assert(exit->sp_offset >= -(int64_t)frame->context->frame_bytes);
    assembly_note(assembly, "    .macro exit_%x_%u", frame->name, number);
    assembly->in_macro = true;
    emit_restore(frame, exit->live, frame->context->outputs, exit->sp_offset);
    assembly_place(assembly, stub_exit_label(assembly->image, offload->entry, number));
    assembly_jump(assembly,
                  exit->address == offload->entry
                      ? software(frame)
                      : relocate_resolve(frame->relocator, exit->address),
                  ~exit->live);
    assembly_note(assembly, "    .endm");
    assembly->in_macro = false;
}

void stub_emit(const Stub *stub, const Relocator *relocator, Toolchain *toolchain,
               Assembly *assembly)
{
    const Offload *offload = stub->offload;
    g_assert(offload->exits->len <= ACCELERATOR_STATUS_EXIT_MASK + 1);
    uint32_t name = address_of_bytes(offload->entry);
    g_autofree char *function = g_strdup_printf("offload_%x", name);
    Frame frame = {.stub = stub,
                   .context = &offload->context,
                   .relocator = relocator,
                   .assembly = assembly,
                   .name = name,
                   .function = toolchain_inspect(toolchain, function)};
    frame.function.clobbers |= LOCATION_BIT(LOC_R0);
    plan_frame(&frame);
    emit_entry(&frame);
    emit_decline(&frame);
    for (unsigned i = 0; i < offload->exits->len; i++)
        emit_exit(&frame, i);
    g_autofree char *enter = g_strdup_printf("\tenter_%x\n", name);
    toolchain_prefix(toolchain, function, enter);
}
