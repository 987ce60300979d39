#include "tests/unit/support/arm_program.h"

#include <glib/gstdio.h>

void assert_no_error(const GError *error)
{
    if (error)
        fail_msg("%s", error->message);
}

static Scratch *run_tool(const char *command, GBytes *input, char **printed)
{
    g_autoptr(GError) error = NULL;
    Scratch *scratch = scratch_new(NULL, &error);
    assert_no_error(error);
    g_auto(GStrv) argv = g_strsplit(command, " ", -1);
    for (char **word = argv; *word; word++) {
        bool is_input = g_str_equal(*word, "IN");
        if (!is_input && !g_str_equal(*word, "OUT"))
            continue;
        if (is_input)
            scratch_write(scratch, "IN", g_bytes_get_data(input, NULL),
                          (gssize)g_bytes_get_size(input), &error);
        g_autofree char *name = *word;
        *word = g_build_filename(scratch->path, name, NULL);
        g_chmod(*word, 0700);
    }
    assert_no_error(error);
    process_run(NULL, (const char *const *)argv, printed, &error);
    assert_no_error(error);
    return scratch;
}

GBytes *tool_output(const char *command, GBytes *input)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(Scratch) scratch = run_tool(command, input, NULL);
    GBytes *output = scratch_read(scratch, "OUT", &error);
    assert_no_error(error);
    return output;
}

Image *program_open(GBytes *elf)
{
    g_autoptr(GError) error = NULL;
    Image *image = image_from_bytes("program", elf, &error);
    assert_no_error(error);
    return image;
}

Image *program_build(const char *command)
{
    g_autofree char *line = g_strconcat(command, " -o OUT", NULL);
    g_autoptr(GBytes) elf = tool_output(line, NULL);
    return program_open(elf);
}

CodeAddress program_symbol(const Image *image, const char *name)
{
    const ImageSymbol *symbol = image_symbol_named(image, name);
    assert_non_null(symbol);
    return symbol->address;
}

const Platform *default_platform(void)
{
    static Platform platform;
    assert_true(platform_load(&platform, NULL, NULL, NULL));
    return &platform;
}

char *program_simulate(const Image *image, const Platform *platform, MachineOptions options)
{
    g_autoptr(GError) error = NULL;
    options.rehearsal = true;
    g_autoptr(Machine) machine = machine_new(image, platform, &options, &error);
    assert_no_error(error);
    MachineResult result;
    machine_run(machine, &result, &error);
    assert_no_error(error);
    if (result.exit_status != 0)
        fail_msg("status %d: %s", result.exit_status, result.reason ? result.reason : "it exited");
    gsize size;
    const char *text = g_bytes_get_data(result.output, &size);
    return g_strndup(size ? text : "", size);
}

char *program_emulate(const Image *image)
{
    char *printed;
    scratch_free(run_tool(image_architecture(image)->hard_float
                              ? "qemu-arm -L /usr/arm-linux-gnueabihf IN"
                              : "qemu-arm -L /usr/arm-linux-gnueabi IN",
                          image_bytes(image), &printed));
    return printed;
}
