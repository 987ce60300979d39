#include "translator/rewrite/replace.h"

#include "common/array.h"

/* What a call with up to three arguments leaves unused. Liveness would also offer an argument that
 * only the old function ignores. */
enum { SPARE_LOW = 3 };
#define SPARE (LOCATION_BIT(SPARE_LOW) | LOCATION_BIT(12))

/* The old functions' own instruction set, where it is any good, saves every call a switch. */
static bool is_thumb(const Replacement *replacement, const Image *image)
{
    const ImageArchitecture *architecture = image_architecture(image);
    return architecture->profile == 'M' ||
           (architecture->has_thumb2 &&
            address_is_thumb(AT(replacement->replaced, ReplacementSymbol, 0)->address));
}

char *replacement_source(const Replacement *replacement, const Image *image, uint32_t data_address)
{
    return g_strdup_printf("#pragma GCC target(\"%s\")\n#pragma GCC visibility push(hidden)\n"
                           "#define STATE_ADDRESS 0x%xu\n%s",
                           is_thumb(replacement, image) ? "thumb" : "arm", data_address,
                           replacement->source);
}

static const ReplacementSymbol *symbol_at(const Replacement *replacement, CodeAddress address)
{
    FOR_EACH (ReplacementSymbol, symbol, replacement->replaced)
        if (symbol->address == address)
            return symbol;
    return NULL;
}

bool replacement_replaces(const Replacement *replacement, CodeAddress address)
{
    return replacement && symbol_at(replacement, address);
}

static Target new_function(const Replacement *replacement, const Image *image, const Patch *patch)
{
    return target_named(is_thumb(replacement, image), "%s",
                        symbol_at(replacement, patch->address)->name);
}

static bool jumps_straight(const Replacement *replacement, const Image *image, const Patch *patch)
{
    return address_is_thumb(patch->address) == is_thumb(replacement, image) &&
           patch->form.kind != JUMP_PUSH_LINK && !symbol_at(replacement, patch->address)->kept;
}

Target replacement_aim(const Replacement *replacement, const Image *image, Patch *patch)
{
    if (!(symbol_at(replacement, patch->address)->kept & LOCATION_BIT(SPARE_LOW)))
        patch->form.scratch = SPARE_LOW;
    return jumps_straight(replacement, image, patch) ? new_function(replacement, image, patch)
                                                     : patch_landing(patch);
}

/* r4 keeps the stack aligned. */
static void emit_saving_call(Target function, LocationSet kept, Assembly *assembly)
{
    bool thumb = address_is_thumb(function.address);
    if (assembly->thumb != thumb)
        assembly_switch_mode(assembly);
    assembly_emit(assembly, "push {r0-r4, lr}");
    assembly_sized(assembly, 4, "bl %s", function.label);
    if (!(kept & LOCATION_BIT(LOC_R0)))
        assembly_emit(assembly, "str r0, [sp]");
    bool needs_bx = !thumb && image_architecture(assembly->image)->has_thumb;
    assembly_emit(assembly, "pop {r0-r4, %s}", needs_bx ? "lr" : "pc");
    if (needs_bx)
        assembly_emit(assembly, "bx lr");
}

void replacement_emit_entry(const Replacement *replacement, const Patch *patch, Code *code,
                            Assembly *assembly)
{
    if (jumps_straight(replacement, assembly->image, patch))
        return;
    LocationSet kept = symbol_at(replacement, patch->address)->kept;
    if (kept) {
        patch_emit_landing(patch, code, assembly);
        emit_saving_call(new_function(replacement, assembly->image, patch), kept, assembly);
        return;
    }
    assembly_mode(assembly, address_is_thumb(patch->address));
    assembly_place(assembly, patch_landing(patch));
    if (patch->form.kind == JUMP_PUSH_LINK) {
        assembly_emit(assembly, "pop {r%d}", SPARE_LOW);
        assembly_emit(assembly, "mov lr, r%d", SPARE_LOW);
    }
    assembly_jump(assembly, new_function(replacement, assembly->image, patch), SPARE);
}

/* A call that needs no help from the linker is relative, and so holds at any load address. */
void replacement_emit_imports(const Replacement *replacement, Assembly *assembly)
{
    bool thumb = is_thumb(replacement, assembly->image);
    FOR_EACH (ReplacementSymbol, symbol, replacement->imported) {
        assembly_mode(assembly, thumb);
        assembly_note(assembly, "    .global %1$s\n    .type %1$s, %%function", symbol->name);
        if (address_is_thumb(symbol->address) == thumb &&
            assembly_reaches(assembly->origin, symbol->address, REACH_THUMB_1_CALL)) {
            assembly_note(assembly, "    %s %s, 0x%x", thumb ? ".thumb_set" : ".set", symbol->name,
                          address_of_bytes(symbol->address));
        } else {
            assembly_place(assembly, target_named(thumb, "%s", symbol->name));
            assembly_jump(assembly, target_at(symbol->address), SPARE);
        }
    }
}
