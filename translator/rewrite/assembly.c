#include "translator/rewrite/assembly.h"

#include "translator/arm/instruction.h"

enum { LOW_REGISTERS = 0xff };

Target target_at(CodeAddress address)
{
    return (Target){.address = address};
}

Target target_named(bool thumb, const char *format, ...)
{
    Target target = {.address = thumb};
    va_list arguments;
    va_start(arguments, format);
    g_vsnprintf(target.label, sizeof target.label, format, arguments);
    va_end(arguments);
    return target;
}

bool assembly_reaches(uint32_t origin, uint32_t address, uint32_t reach)
{
    enum { MARGIN = 16 }; /* for the offset of pc */
    int64_t distance = (int64_t)origin - address;
    return distance > -(int64_t)reach + MARGIN && distance + ASSEMBLY_MAX_BYTES < reach - MARGIN;
}

Assembly *assembly_new(const Image *image, uint32_t origin)
{
    Assembly *assembly = g_new(Assembly, 1);
    *assembly = (Assembly){
        .image = image, .origin = origin, .text = g_string_new(""), .pool = g_string_new("")};
    assembly_note(assembly, "    .syntax unified\n    .text\n.Lorigin:");
    return assembly;
}

void assembly_free(Assembly *assembly)
{
    g_string_free(assembly->text, TRUE);
    g_string_free(assembly->pool, TRUE);
    g_free(assembly);
}

bool assembly_is_thumb_1(const Assembly *assembly)
{
    return assembly->thumb && !image_architecture(assembly->image)->has_thumb2;
}

static void append_line(Assembly *assembly, const char *indent, const char *format, va_list values)
{
    g_string_append(assembly->text, indent);
    g_string_append_vprintf(assembly->text, format, values);
    g_string_append_c(assembly->text, '\n');
}

void assembly_note(Assembly *assembly, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    append_line(assembly, "", format, arguments);
    va_end(arguments);
}

void assembly_sized(Assembly *assembly, unsigned bytes, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    append_line(assembly, "    ", format, arguments);
    va_end(arguments);
    assembly->bytes += bytes;
}

void assembly_emit(Assembly *assembly, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    append_line(assembly, "    ", format, arguments);
    va_end(arguments);
    assembly->bytes += assembly_is_thumb_1(assembly) ? 2 : 4;
}

void assembly_mode(Assembly *assembly, bool thumb)
{
    assembly->thumb = thumb;
    if (!thumb)
        assembly_sized(assembly, 2, ".balign 4");
    assembly_sized(assembly, 0, thumb ? ".thumb" : ".arm");
}

Target assembly_new_label(Assembly *assembly)
{
    /* The compiler may repeat a macro, and \@ counts the expansions. */
    Target label = target_named(assembly->thumb, ".Lhere%u%s", assembly->label_count++,
                                assembly->in_macro ? "_\\@" : "");
    label.is_own = true;
    return label;
}

void assembly_place(Assembly *assembly, Target label)
{
    assembly_note(assembly, "%s:", label.label);
}

const char *assembly_condition_name(unsigned condition)
{
    static const char *const names[] = {"eq", "ne", "cs", "cc", "mi", "pl", "vs", "vc",
                                        "hi", "ls", "ge", "lt", "gt", "le", "",   ""};
    return names[condition];
}

LocationSet assembly_registers_named(const char *text)
{
    static const char *const aliases[] = {"sb", "sl", "fp", "ip", "sp", "lr", "pc"};
    enum { FIRST_ALIAS = 9 };
    LocationSet named = 0;
    g_auto(GStrv) words = g_strsplit_set(text, " \t\n,[]{}!^-+", -1);
    for (char **word = words; *word; word++) {
        guint64 number;
        if (**word == 'r' && g_ascii_string_to_unsigned(*word + 1, 10, 0, LOC_PC, &number, NULL))
            named |= LOCATION_BIT(number);
        for (unsigned i = 0; i < G_N_ELEMENTS(aliases); i++)
            if (g_str_equal(*word, aliases[i]))
                named |= LOCATION_BIT(FIRST_ALIAS + i);
    }
    return named;
}

/* ---- Literals ---- */

void assembly_flush(Assembly *assembly)
{
    if (assembly->pool_bytes == 0)
        return;
    assembly_sized(assembly, 2 + assembly->pool_bytes, ".balign 4");
    g_string_append(assembly->text, assembly->pool->str);
    g_string_truncate(assembly->pool, 0);
    assembly->pool_bytes = 0;
}

void assembly_make_room(Assembly *assembly, uint32_t bytes)
{
    uint32_t reach = assembly_is_thumb_1(assembly) ? 1000 : 4000;
    uint32_t distance = assembly->bytes - assembly->pool_first_use + assembly->pool_bytes;
    if (assembly->pool_bytes == 0 || distance + bytes < reach)
        return;
    Target after = assembly_new_label(assembly);
    assembly_emit(assembly, "b %s", after.label);
    assembly_flush(assembly);
    assembly_place(assembly, after);
}

static void open_it_block(Assembly *assembly, unsigned condition)
{
    if (assembly->thumb && condition != CONDITION_ALWAYS)
        assembly_sized(assembly, 2, "it %s", assembly_condition_name(condition));
}

static void load_literal(Assembly *assembly, unsigned condition, Location to, const char *value)
{
    Target literal = assembly_new_label(assembly);
    if (assembly->pool_bytes == 0)
        assembly->pool_first_use = assembly->bytes;
    /* A literal that is waiting already only gets another label. */
    g_autofree char *word = g_strdup_printf("    .word %s\n", value);
    g_autofree char *label = g_strdup_printf("%s:\n", literal.label);
    const char *waiting = strstr(assembly->pool->str, word);
    g_string_insert(assembly->pool, waiting ? waiting - assembly->pool->str : -1, label);
    if (!waiting) {
        g_string_append(assembly->pool, word);
        assembly->pool_bytes += 4;
    }
    open_it_block(assembly, condition);
    assembly_emit(assembly, "ldr%s r%d, %s", assembly_condition_name(condition), to, literal.label);
}

void assembly_load_constant(Assembly *assembly, unsigned condition, Location to, uint32_t value)
{
    g_autofree char *text = g_strdup_printf("0x%x", value);
    load_literal(assembly, condition, to, text);
}

void assembly_make_constant(Assembly *assembly, Location to, uint32_t value)
{
    if (value == 0 || value >> (__builtin_ctz(value) & ~1) <= UINT8_MAX) {
        assembly_emit(assembly, "mov r%d, #0x%x", to, value);
    } else if (!image_architecture(assembly->image)->has_thumb2) {
        assembly_load_constant(assembly, CONDITION_ALWAYS, to, value);
    } else {
        assembly_emit(assembly, "movw r%d, #0x%x", to, value & UINT16_MAX);
        if (value > UINT16_MAX)
            assembly_emit(assembly, "movt r%d, #0x%x", to, value >> 16);
    }
}

/* The program's addresses are written relative to a label of ours. The assembler then resolves
 * them itself, and the linker has no chance to put in a veneer, which would destroy ip. */
static char *expression(const Assembly *assembly, Target target)
{
    if (*target.label)
        return g_strdup(target.label);
    int32_t offset = (int32_t)(address_of_bytes(target.address) - assembly->origin);
    return g_strdup_printf(".Lorigin%+d", offset);
}

static GString *pointer_to(const Assembly *assembly, Target target)
{
    g_autofree char *place = expression(assembly, target);
    return g_string_append(g_string_new(place), address_is_thumb(target.address) ? "+1" : "");
}

void assembly_load_address(Assembly *assembly, Location to, Target target)
{
    g_autoptr(GString) value = pointer_to(assembly, target);
    if (!image_is_position_independent(assembly->image)) {
        load_literal(assembly, CONDITION_ALWAYS, to, value->str);
        return;
    }
    Target anchor = assembly_new_label(assembly);
    g_string_append_printf(value, "-(%s+%d)", anchor.label, assembly->thumb ? 4 : 8);
    load_literal(assembly, CONDITION_ALWAYS, to, value->str);
    assembly_place(assembly, anchor);
    assembly_emit(assembly, "add r%d, pc", to);
}

/* ---- The stack, the flags and scratch registers ---- */

void assembly_move_sp(Assembly *assembly, int32_t bytes)
{
    enum { THUMB_1_STEP = 508 };
    for (uint32_t left = ABS(bytes), step; left > 0; left -= step) {
        step = assembly_is_thumb_1(assembly) ? MIN(left, THUMB_1_STEP)
                                             : left & 0xffU << (__builtin_ctz(left) & ~1);
        assembly_emit(assembly, "%s sp, sp, #%u", bytes < 0 ? "sub" : "add", step);
    }
}

void assembly_read_flags(Assembly *assembly, Location to)
{
    assembly_sized(assembly, 4, "mrs r%d, APSR", to);
}

/* Encoded here because the assembler knows GE only with the DSP extension, which a program's
 * architecture does not name. */
void assembly_write_flags(Assembly *assembly, Location from, bool ge_too)
{
    if (!ge_too)
        assembly_sized(assembly, 4, "msr APSR_nzcvq, r%d", from);
    else
        assembly_sized(assembly, 4, "%s 0x%x @ msr APSR_nzcvqg, r%d",
                       assembly->thumb ? ".inst.w" : ".inst",
                       assembly->thumb ? 0xf3808c00 | from << 16 : 0xe12cf000 | from, from);
}

static LocationSet scratch_registers(const Assembly *assembly)
{
    return assembly_is_thumb_1(assembly) ? LOW_REGISTERS
                                         : LOCATIONS_REGISTERS & ~LOCATION_BIT(LOC_SP);
}

void assembly_transfer_list(Assembly *assembly, const char *mnemonic, LocationSet registers)
{
    if (!registers)
        return;
    g_autoptr(GString) list = g_string_new("");
    for (; registers; registers &= registers - 1)
        g_string_append_printf(list, "%sr%d", list->len ? ", " : "", __builtin_ctz(registers));
    assembly_emit(assembly, "%s {%s}", mnemonic, list->str);
}

Borrowed assembly_borrow(Assembly *assembly, unsigned count, LocationSet dead, LocationSet in_use)
{
    Borrowed borrowed = {0};
    LocationSet candidates = scratch_registers(assembly);
    for (unsigned i = 0; i < count; i++) {
        Location chosen =
            __builtin_ctz(candidates & dead ? candidates & dead : candidates & ~in_use);
        borrowed.registers[i] = chosen;
        borrowed.pushed |= LOCATION_BIT(chosen) & ~dead;
        candidates &= ~LOCATION_BIT(chosen);
    }
    assembly_transfer_list(assembly, "push", borrowed.pushed);
    return borrowed;
}

void assembly_give_back(Assembly *assembly, const Borrowed *borrowed)
{
    assembly_transfer_list(assembly, "pop", borrowed->pushed);
}

/* ---- Jumps ---- */

static bool in_reach(const Assembly *assembly, Target target)
{
    uint32_t reach = assembly_is_thumb_1(assembly) ? REACH_THUMB_1_CALL
                     : assembly->thumb             ? REACH_THUMB_2
                                                   : REACH_A32;
    if (assembly->is_movable)
        return target.is_own;
    return *target.label || assembly_reaches(assembly->origin, target.address, reach);
}

static bool same_mode(const Assembly *assembly, Target target)
{
    return address_is_thumb(target.address) == assembly->thumb;
}

bool assembly_jump_if(Assembly *assembly, unsigned condition, Target target)
{
    if (assembly->is_movable && !target.is_own &&
        (same_mode(assembly, target) || image_architecture(assembly->image)->version >= 5)) {
        g_autoptr(GString) value = pointer_to(assembly, target);
        load_literal(assembly, condition, LOC_PC, value->str);
        return true;
    }
    if (assembly_is_thumb_1(assembly) || !same_mode(assembly, target) ||
        !in_reach(assembly, target))
        return false;
    /* In an IT block a branch has its full reach, and outside only 1 MB. */
    bool wide = assembly->thumb && !*target.label;
    if (wide)
        open_it_block(assembly, condition);
    g_autofree char *place = expression(assembly, target);
    assembly_emit(assembly, "b%s%s %s", assembly_condition_name(condition), wide ? ".w" : "",
                  place);
    return true;
}

static void branch_and_link(Assembly *assembly, Target target)
{
    g_autofree char *place = expression(assembly, target);
    assembly_sized(assembly, 4, "%s %s", same_mode(assembly, target) ? "bl" : "blx", place);
}

bool assembly_call(Assembly *assembly, Target callee)
{
    if (assembly->is_movable) {
        Target after = assembly_new_label(assembly);
        assembly_emit(assembly, "adr lr, %s + %d", after.label, assembly->thumb);
        if (!assembly_jump_if(assembly, CONDITION_ALWAYS, callee))
            assembly_jump(assembly, callee, 0);
        assembly_place(assembly, after);
        return true;
    }
    if (!in_reach(assembly, callee))
        return false;
    branch_and_link(assembly, callee);
    return true;
}

void assembly_switch_mode(Assembly *assembly)
{
    if (assembly->thumb) {
        assembly_sized(assembly, 6, ".balign 4\n    bx pc\n    nop");
        assembly_mode(assembly, false);
        return;
    }
    assembly_sized(assembly, 12, "push {r0}\n    add r0, pc, #1\n    bx r0");
    assembly_mode(assembly, true);
    assembly_emit(assembly, "pop {r0}");
}

static void jump_by_load(Assembly *assembly, Target target)
{
    if (!assembly_is_thumb_1(assembly) && !image_is_position_independent(assembly->image)) {
        assembly_load_address(assembly, LOC_PC, target);
        return;
    }
    assembly_emit(assembly, "push {r0, r1}");
    assembly_load_address(assembly, LOC_R0, target);
    assembly_emit(assembly, "str r0, [sp, #4]");
    assembly_emit(assembly, "pop {r0, pc}");
}

static void jump(Assembly *assembly, Target target, LocationSet dead)
{
    const ImageArchitecture *architecture = image_architecture(assembly->image);
    LocationSet spare = dead & scratch_registers(assembly);
    if (assembly_jump_if(assembly, CONDITION_ALWAYS, target))
        return;
    if (same_mode(assembly, target) && in_reach(assembly, target) && dead & LOCATION_BIT(LOC_LR)) {
        branch_and_link(assembly, target);
    } else if (spare && architecture->has_thumb) {
        assembly_load_address(assembly, __builtin_ctz(spare), target);
        assembly_emit(assembly, "bx r%d", __builtin_ctz(spare));
    } else if (same_mode(assembly, target) || architecture->version >= 5) {
        jump_by_load(assembly, target);
    } else { /* On ARMv4T a load of pc stays in the same instruction set. */
        assembly_switch_mode(assembly);
        if (!assembly_jump_if(assembly, CONDITION_ALWAYS, target))
            jump_by_load(assembly, target);
    }
}

void assembly_jump(Assembly *assembly, Target target, LocationSet dead)
{
    bool thumb = assembly->thumb;
    jump(assembly, target, dead);
    assembly_flush(assembly);
    if (assembly->thumb != thumb)
        assembly_mode(assembly, thumb);
}
