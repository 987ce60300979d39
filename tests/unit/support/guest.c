#include "tests/unit/support/guest.h"

#include <string.h>

static void run_tool(const Scratch *scratch, const char *folder, const char *command)
{
    g_autofree char *program = g_shell_quote(scratch->path);
    g_autofree char *line = g_strdup_printf("%s %s/output", command, program);
    g_auto(GStrv) argv = NULL;
    GError *error = NULL;
    if (g_shell_parse_argv(line, NULL, &argv, &error))
        process_run(folder, (const char *const *)argv, NULL, &error);
    assert_no_error(error);
}

Image *open_or_fail(GBytes *elf)
{
    g_autoptr(GError) error = NULL;
    Image *image = image_from_bytes("program", elf, &error);
    assert_no_error(error);
    return image;
}

static Image *link_in(const Scratch *scratch, const char *folder, const char *command)
{
    g_autofree char *linker = g_strconcat(command, " -o", NULL);
    run_tool(scratch, folder, linker);
    g_autoptr(GBytes) bytes = scratch_read(scratch, "output", NULL);
    return open_or_fail(bytes);
}

Image *guest_build(const char *command, GBytes **flash)
{
    g_autoptr(Scratch) scratch = scratch_new(NULL, NULL);
    Image *image = link_in(scratch, "tests/programs/sim", command);
    if (flash) {
        run_tool(scratch, NULL, "arm-none-eabi-objcopy -O binary");
        *flash = scratch_read(scratch, "output", NULL);
    }
    return image;
}

Image *guest_assemble(const char *mode, const char *setup, const char *code)
{
    bool thumb = strcmp(mode, "thumb") == 0;
    g_autofree char *source =
        g_strdup_printf(".syntax unified; .cpu cortex-a15; .fpu vfpv4; .%s; .global _start\n"
                        ".type _start, %%function\n"
                        "_start: ldr r8, =data; mov sp, r8\n%s\n"
                        "b 9f; .ltorg; .balign 1024; .skip 16; 9: .rept 4; mov r12, #0; .endr\n"
                        "from: %s\n"
                        "to: mov r0, #0x18; ldr r1, =0x20026; svc %s; .ltorg\n"
                        ".bss; .balign 4096; .skip 65536; data: .skip 65536\n",
                        mode, setup, code, thumb ? "0xab" : "0x123456");
    g_autoptr(Scratch) scratch = scratch_new(NULL, NULL);
    assert_true(scratch_write(scratch, "guest.s", source, -1, NULL));
    return link_in(scratch, scratch->path, "arm-none-eabi-gcc -nostdlib guest.s");
}

uint32_t guest_symbol(const Image *image, const char *name)
{
    const ImageSymbol *symbol = image_symbol_named(image, name);
    assert_non_null(symbol);
    return symbol->address;
}

Guest guest_load(const Image *image, char *const *settings, MachineOptions options)
{
    Platform platform;
    Guest guest = {0};
    GError *error = NULL;
    if (platform_load(&platform, NULL, settings, &error))
        guest.machine = machine_new(image, &platform, &options, &error);
    assert_no_error(error);
    return guest;
}

void guest_finish(Guest *guest)
{
    GError *error = NULL;
    bool has_run = machine_run(guest->machine, &guest->result, &error);
    assert_no_error(error);
    assert_true(has_run);
    gsize size = 0;
    const char *text = guest->result.output ? g_bytes_get_data(guest->result.output, &size) : NULL;
    guest->output = g_strndup(text ? text : "", size);
}

Guest guest_rehearse(const Image *image, MachineOptions options)
{
    options.rehearsal = true;
    Guest guest = guest_load(image, NULL, options);
    guest_finish(&guest);
    return guest;
}

void guest_clear(Guest *guest)
{
    machine_free(guest->machine);
    g_free(guest->output);
}
