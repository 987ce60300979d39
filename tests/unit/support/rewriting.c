#include "tests/unit/support/rewriting.h"

#include "common/array.h"

#include <glib/gstdio.h>

static void clear_offload(void *data)
{
    Offload *offload = data;
    g_array_unref(offload->exits);
    g_free(offload->dependence_test);
}

GArray *offloads_new(void)
{
    GArray *offloads = ARRAY_OF(Offload);
    g_array_set_clear_func(offloads, clear_offload);
    return offloads;
}

Offload *offloads_add(GArray *offloads, CodeAddress entry, const char *test)
{
    Offload offload = {.entry = entry,
                       .exits = ARRAY_OF(RegionExit),
                       .dependence_test = g_strdup_printf(
                           "#include <stdint.h>\n#define entry_pays_%x(sp) 1\nstatic inline int "
                           "dependence_test_%x(uint32_t sp, uint32_t *edges) { %s }",
                           address_of_bytes(entry), address_of_bytes(entry), test)};
    APPEND(offload.exits, RegionExit, {entry, 0, 0});
    g_array_append_val(offloads, offload);
    return AT(offloads, Offload, offloads->len - 1);
}

CodeAddress loop_in(Code *code, const char *function)
{
    const CodeFunction *found =
        code_function_at(code, image_symbol_named(code_image(code), function)->address);
    return ((const CodeLoop *)found->loops->pdata[0])->header;
}

Rewritten *rewrite_or_fail(Code *code, const GArray *offloads)
{
    Platform platform;
    assert_true(platform_load(&platform, NULL, NULL, NULL));
    g_autoptr(GError) error = NULL;
    RewriteOptions options = {.identity = TEST_IDENTITY, .platform = &platform};
    Rewritten *rewritten = rewrite_program(code, offloads, &options, &error);
    assert_no_error(error);
    return rewritten;
}

GBytes *tool_output(const char *command, GBytes *input)
{
    g_autoptr(Scratch) scratch = scratch_new(NULL, NULL);
    assert_true(scratch && scratch_write_bytes(scratch, "IN", input, NULL));
    g_autofree char *path = g_build_filename(scratch->path, "IN", NULL);
    assert_int_equal(g_chmod(path, 0700), 0);
    g_auto(GStrv) argv = g_strsplit(command, " ", -1);
    g_autoptr(GError) error = NULL;
    g_autofree char *printed = NULL;
    process_run(scratch->path, (const char *const *)argv, &printed, &error);
    assert_no_error(error);
    if (g_strv_contains((const char *const *)argv, "OUT"))
        return scratch_read(scratch, "OUT", NULL);
    return g_bytes_new(printed, strlen(printed));
}

void count_visit(void *counter, G_GNUC_UNUSED Machine *machine, G_GNUC_UNUSED uint32_t address)
{
    ++*(unsigned *)counter;
}
