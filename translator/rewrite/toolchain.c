#include "translator/rewrite/toolchain.h"

#include "common/assets.h"
#include "translator/rewrite/assembly.h"

#define COMPILER "arm-none-eabi-gcc"
#define C_FLAGS                                                                                    \
    "-std=gnu17", "-O2", "-ffreestanding", "-fno-strict-aliasing", "-fwrapv",                      \
        "-fno-tree-loop-distribute-patterns", "-fno-jump-tables", "-I."

struct Toolchain {
    const Image *program;
    Scratch *scratch;
    GString *compiled;
    char *stack_usage;
    bool has_source; /* from toolchain_add_source() */
};

Toolchain *toolchain_new(const Image *program, GError **error)
{
    g_autoptr(Scratch) scratch = scratch_new(NULL, error);
    if (!scratch)
        return NULL;
    g_autoptr(GPtrArray) paths = asset_list("runtime");
    for (unsigned i = 0; i < paths->len; i++)
        if (!scratch_write(scratch, paths->pdata[i], asset_text(paths->pdata[i]), -1, error))
            return NULL;
    Toolchain *toolchain = g_new(Toolchain, 1);
    *toolchain = (Toolchain){program, g_steal_pointer(&scratch), g_string_new(""), NULL, false};
    return toolchain;
}

void toolchain_free(Toolchain *toolchain)
{
    scratch_free(toolchain->scratch);
    g_string_free(toolchain->compiled, TRUE);
    g_free(toolchain->stack_usage);
    g_free(toolchain);
}

static bool only_thumb_1(const Toolchain *toolchain)
{
    const ImageArchitecture *architecture = image_architecture(toolchain->program);
    return architecture->profile == 'M' && !architecture->has_thumb2;
}

/* ARMv5TE and ARMv6 are built as ARMv5T: their ldrd may need an aligned stack, and in the middle
 * of a function there is none. */
static const char *architecture_name(const Toolchain *toolchain)
{
    const ImageArchitecture *architecture = image_architecture(toolchain->program);
    if (only_thumb_1(toolchain))
        return "armv6-m";
    return architecture->version >= 5 && !architecture->has_thumb2 ? "armv5t" : architecture->name;
}

static const char *addressing(const Toolchain *toolchain)
{
    return image_is_position_independent(toolchain->program) ? "-fpie" : "-fno-pie";
}

static bool run(const Toolchain *toolchain, const char *const *const *parts, GError **error)
{
    g_autofree char *march = g_strconcat("-march=", architecture_name(toolchain), NULL);
    bool thumb = image_architecture(toolchain->program)->profile == 'M';
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add_many(builder, COMPILER, march, thumb ? "-mthumb" : "-marm",
                            "-mfloat-abi=soft", NULL);
    /* Firmware may reserve r9, the ABI's platform register, and read it in an interrupt. */
    if (!image_is_linux(toolchain->program))
        g_strv_builder_add(builder, "-ffixed-r9");
    for (; *parts; parts++)
        g_strv_builder_addv(builder, (const char **)*parts);
    g_auto(GStrv) argv = g_strv_builder_end(builder);
    return process_run(toolchain->scratch->path, (const char *const *)argv, NULL, error);
}

bool toolchain_compile(Toolchain *toolchain, const char *source, GError **error)
{
    const char *const *parts[] = {
        ARGV(C_FLAGS, addressing(toolchain), "-masm-syntax-unified", "-fno-shrink-wrap",
             "-fstack-usage", "-falign-functions=2", "-falign-labels=1", "-falign-jumps=1",
             "-falign-loops=1", "-S", "stubs.c", "-o", "stubs.s"),
        /* These keep the compiler from saving registers for a caller that there is not, and from
         * using, on a seldom path, many that every entry would then have to save. */
        only_thumb_1(toolchain) ? ARGV("-fcall-used-r4", "-fcall-used-r5", "-fcall-used-r6",
                                       "-ffixed-r8", "-ffixed-r9", "-ffixed-r10", "-ffixed-r11")
                                : ARGV("-ffixed-r7", "-ffixed-r8", "-ffixed-r9", "-ffixed-r10",
                                       "-ffixed-r11", "-ffixed-lr"),
        NULL};
    if (!scratch_write(toolchain->scratch, "stubs.c", source, -1, error) ||
        !run(toolchain, parts, error))
        return false;
    g_autofree char *compiled = scratch_read_text(toolchain->scratch, "stubs.s", error);
    if (!compiled)
        return false;
    g_string_assign(toolchain->compiled, compiled);
    g_free(toolchain->stack_usage);
    toolchain->stack_usage = scratch_read_text(toolchain->scratch, "stubs.su", error);
    return toolchain->stack_usage != NULL;
}

static const char *behind(const char *text, const char *before, const char *name, const char *after)
{
    g_autofree char *pattern = g_strconcat(before, name, after, NULL);
    const char *found = strstr(text, pattern);
    g_assert(found);
    return found + strlen(pattern);
}

static LocationSet line_clobbers(const Toolchain *toolchain, const char *line)
{
    enum { CALL_CLOBBERS = 0x500f, THUMB_1_CALL_CLOBBERS = 0x507f };
    LocationSet named = assembly_registers_named(line);
    if (line[1] == 'b' &&
        g_regex_match_simple("^\\tblx?(eq|ne|cs|cc|mi|pl|vs|vc|hi|ls|ge|lt|gt|le)?\\t", line, 0, 0))
        return only_thumb_1(toolchain) ? THUMB_1_CALL_CLOBBERS : CALL_CLOBBERS;
    if (g_str_has_prefix(line, "\tldrd")) /* which leaves its second register unnamed */
        return named | named << 1;
    if (g_str_has_prefix(line, "\tssat") || g_str_has_prefix(line, "\tusat") ||
        g_str_has_prefix(line, "\tsmla") || line[1] == 'q')
        return named | LOCATION_BIT(LOC_Q);
    return named;
}

CompiledFunction toolchain_inspect(const Toolchain *toolchain, const char *function)
{
    const char *start = behind(toolchain->compiled->str, "\n", function, ":\n");
    g_autofree char *body = g_strndup(start, behind(start, "\t.size\t", function, ",") - start);
    g_auto(GStrv) lines = g_strsplit(body, "\n", -1);
    LocationSet clobbers = LOCATION_BIT(LOC_Q) - LOCATION_BIT(LOC_N);
    for (char **line = lines; *line; line++)
        if (**line == '\t')
            clobbers |= line_clobbers(toolchain, *line);
    clobbers &= ~(LOCATION_BIT(LOC_SP) | LOCATION_BIT(LOC_PC));
    const char *usage = behind(toolchain->stack_usage, ":", function, "\t");
    return (CompiledFunction){clobbers, g_ascii_strtoull(usage, NULL, 10)};
}

void toolchain_prefix(Toolchain *toolchain, const char *function, const char *line)
{
    GString *text = toolchain->compiled;
    g_string_insert(text, behind(text->str, "\n", function, ":\n") - text->str, line);
}

/* As one file, it compiles sooner and inlines across its passes. */
static bool write_mapper(const Toolchain *toolchain, GError **error)
{
    g_autoptr(GPtrArray) paths = asset_list("runtime/veal");
    g_autoptr(GString) unit = g_string_new(NULL);
    for (unsigned i = 0; i < paths->len; i++)
        if (g_str_has_suffix(paths->pdata[i], ".c"))
            g_string_append_printf(unit, "#include \"%s\"\n", (const char *)paths->pdata[i]);
    return scratch_write(toolchain->scratch, "mapper.c", unit->str, -1, error);
}

bool toolchain_add_source(Toolchain *toolchain, const char *source, GError **error)
{
    toolchain->has_source = true;
    return scratch_write(toolchain->scratch, "source.c", source, -1, error);
}

Image *toolchain_link(Toolchain *toolchain, const char *assembly, uint32_t origin, uint32_t state,
                      bool with_mapper, GError **error)
{
    g_autofree char *text = g_strconcat(assembly, toolchain->compiled->str, NULL);
    g_autofree char *symbols = g_strdup_printf(
        "-Wl,--defsym=runtime_origin=0x%x,--defsym=runtime_state=0x%x", origin, state);
    const char *const *parts[] = {
        ARGV("-nostdlib", symbols, "-T", "runtime/runtime.ld", "runtime.s"),
        with_mapper ? ARGV(C_FLAGS, addressing(toolchain), "-fvisibility=hidden", "mapper.c")
                    : ARGV(NULL),
        toolchain->has_source
            ? ARGV(C_FLAGS, addressing(toolchain), "-fno-schedule-insns", "source.c")
            : ARGV(NULL),
        ARGV("-lgcc", "-o", "runtime.elf"), NULL};
    if ((with_mapper && !write_mapper(toolchain, error)) ||
        !scratch_write(toolchain->scratch, "runtime.s", text, -1, error) ||
        !run(toolchain, parts, error))
        return NULL;
    g_autoptr(GBytes) linked = scratch_read(toolchain->scratch, "runtime.elf", error);
    return linked ? image_from_bytes("the runtime", linked, error) : NULL;
}
