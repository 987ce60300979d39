#include "translator/rewrite/stub.h"

#include "common/array.h"
#include "runtime/accelerator.h"
#include "runtime/state.h"
#include "translator/rewrite/shortcut.h"

/* Before ARMv6T2, Thumb cannot reach the flags, so a core that has A32 uses that. */
bool stub_runs_in_thumb(const Image *image, CodeAddress entry)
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
    return target_named(stub_runs_in_thumb(image, entry), "restored_%x_%u", address_of_bytes(entry),
                        exit);
}

static void leave_gate(Assembly *assembly, const Borrowed *scratch, bool keeps_flags)
{
    if (keeps_flags)
        assembly_write_flags(assembly, scratch->registers[2], false);
    assembly_give_back(assembly, scratch);
}

/* While the runtime backs off, entries are counted down and declined before anything is saved. */
static void emit_gate(const StubFrame *frame)
{
    Assembly *assembly = frame->assembly;
    const Stub *stub = frame->stub;
    bool keeps_flags = frame->live & (LOCATION_BIT(LOC_Q) - LOCATION_BIT(LOC_N));
    Borrowed scratch = assembly_borrow(assembly, keeps_flags ? 3 : 2, ~frame->live, 0);
    Location address = scratch.registers[0];
    Location skips = scratch.registers[1];
    Target open = assembly_new_label(assembly);
    assembly_load_address(
        assembly, address,
        target_at(stub->data + stub->state_offset + offsetof(RegionState, skips)));
    if (keeps_flags)
        assembly_read_flags(assembly, scratch.registers[2]);
    assembly_emit(assembly, "ldr r%d, [r%d]", skips, address);
    assembly_emit(assembly, "subs r%d, #1", skips);
    assembly_emit(assembly, "bmi %s", open.label);
    assembly_emit(assembly, "str r%d, [r%d]", skips, address);
    leave_gate(assembly, &scratch, keeps_flags);
    assembly_jump(assembly, stub_frame_software(frame), ~frame->live);
    assembly_place(assembly, open);
    leave_gate(assembly, &scratch, keeps_flags);
}

static void begin_macro(const StubFrame *frame, const char *kind, const char *suffix)
{
    assembly_note(frame->assembly, "    .macro %s_%x%s", kind,
                  address_of_bytes(frame->stub->offload->entry), suffix);
    frame->assembly->in_macro = true;
}

static void end_macro(const StubFrame *frame)
{
    assembly_note(frame->assembly, "    .endm");
    frame->assembly->in_macro = false;
}

static void emit_entry(StubFrame *frame)
{
    Assembly *assembly = frame->assembly;
    const Stub *stub = frame->stub;
    begin_macro(frame, "enter", "");
    patch_emit_landing(stub->patch, frame->relocator->code, assembly);
    assembly_place(assembly, stub_label(stub->offload->entry));
    if (assembly->thumb != stub_runs_in_thumb(stub->image, stub->offload->entry))
        assembly_switch_mode(assembly);
    if (shortcut_applies(stub)) {
        shortcut_emit(frame);
    } else {
        stub_frame_plan(frame, frame->function.clobbers, LOC_R0);
        if (stub->offload->paying_cycles)
            emit_gate(frame);
        stub_frame_save(frame);
        stub_frame_save_floats(frame);
        stub_frame_enter_function(frame, LOC_PC);
    }
    end_macro(frame);
}

static void emit_decline(const StubFrame *frame)
{
    begin_macro(frame, "decline", "");
    stub_frame_leave_function(frame, NULL);
    stub_frame_decline(frame);
    end_macro(frame);
}

static void emit_exit(const StubFrame *frame, unsigned number)
{
    const Stub *stub = frame->stub;
    g_autofree char *suffix = g_strdup_printf("_%u", number);
    begin_macro(frame, "exit", suffix);
    stub_frame_leave_function(frame, AT(stub->offload->exits, RegionExit, number));
    if (shortcut_has_exit(stub, number))
        assembly_jump(frame->assembly, shortcut_exit_label(stub, number), 0);
    else
        stub_frame_exit(frame, number);
    end_macro(frame);
}

void stub_emit(const Stub *stub, const Relocator *relocator, Toolchain *toolchain,
               Assembly *assembly)
{
    const Offload *offload = stub->offload;
    g_assert(offload->exits->len <= ACCELERATOR_STATUS_EXIT_MASK + 1);
    uint32_t name = address_of_bytes(offload->entry);
    g_autofree char *symbol = g_strdup_printf("offload_%x", name);
    CompiledFunction function = toolchain_inspect(toolchain, symbol);
    function.clobbers |= LOCATION_BIT(LOC_R0) | (shortcut_applies(stub) ? LOCATION_BIT(1) : 0);
    StubFrame frame = stub_frame_new(stub, relocator, function, assembly);
    emit_entry(&frame);
    emit_decline(&frame);
    for (unsigned i = 0; i < offload->exits->len; i++)
        emit_exit(&frame, i);
    g_autofree char *enter = g_strdup_printf("\tenter_%x\n", name);
    toolchain_prefix(toolchain, symbol, enter);
}
