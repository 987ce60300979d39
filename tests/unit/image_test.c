#include "common/array.h"
#include "tests/unit/support/rewriting.h"

#include <glib/gstdio.h>
#include <unistd.h>

#define SOURCE " -O1 -g ../elf/memory.c"

static void assert_refused(GBytes *file, const char *cause)
{
    g_autoptr(GError) error = NULL;
    assert_null(image_from_bytes("file", file, &error));
    assert_contains(error->message, cause);
    assert_contains(error->message, "; "); /* and the next step */
}

static void assert_refused_with(const Image *image, size_t offset, const char *edit, size_t bytes,
                                const char *cause)
{
    GByteArray *copy = g_bytes_unref_to_array(g_bytes_ref(image_bytes(image)));
    memcpy(copy->data + offset, edit, bytes);
    g_autoptr(GBytes) file = g_byte_array_free_to_bytes(copy);
    assert_refused(file, cause);
}

static void names_what_is_wrong(void **state)
{
    (void)state;
    g_autoptr(Image) image = guest_build(ARMHF SOURCE, NULL);
    assert_refused_with(image, 0, "#!", 2, "not an ELF file");
    assert_refused_with(image, 0, "!<arch>\n", 8, "small driver");
    assert_refused_with(image, EI_CLASS, "\2", 1, "64-bit");
    assert_refused_with(image, offsetof(Elf32_Ehdr, e_machine), "\3", 1, "for x86");
    assert_refused_with(image, EI_DATA, "\2\1\0\0\0\0\0\0\0\0\0\0\2\0\50", 15, "big-endian");
    assert_refused_with(image, offsetof(Elf32_Ehdr, e_type), "\1", 1, "object file");
    assert_refused_with(image, offsetof(Elf32_Ehdr, e_shoff), "\1", 1, "damaged");
    const Elf32_Ehdr *header = g_bytes_get_data(image_bytes(image), NULL);
    const Elf32_Phdr *data = image_program_header(image, PT_LOAD) + 1;
    size_t index = data - AT(image_program_headers(image), Elf32_Phdr, 0);
    assert_refused_with(image,
                        header->e_phoff + index * sizeof *data + offsetof(Elf32_Phdr, p_vaddr),
                        "\4\0\0", 3, "overlays");
    gsize size = g_bytes_get_size(image_bytes(image));
    for (gsize kept = 4; kept < size; kept += 1 + kept / 8) {
        g_autoptr(GBytes) start = g_bytes_new_from_bytes(image_bytes(image), 0, kept);
        assert_refused(start, "truncated");
    }
    g_autoptr(GBytes) empty = g_bytes_new(NULL, 0);
    assert_refused(empty, "not an ELF file");
}

static void assert_path_refused(const char *path, const char *cause)
{
    g_autoptr(GError) error = NULL;
    assert_null(image_open(path, &error));
    assert_contains(error->message, cause);
}

static void checks_a_path_before_reading(void **state)
{
    (void)state;
    g_autoptr(Scratch) scratch = scratch_new(NULL, NULL);
    g_autofree char *path = g_build_filename(scratch->path, "größe", NULL);
    assert_path_refused(path, "größe: No such file");
    assert_path_refused(scratch->path, "not a regular file");
    assert_true(scratch_write(scratch, "größe", "", -1, NULL));
    assert_int_equal(truncate(path, IMAGE_MAX_BYTES + 1), 0);
    assert_path_refused(path, "too large");
}

static bool is_constant(const Image *image, const char *name)
{
    uint32_t value;
    return image_read_constant(image, guest_symbol(image, name), 4, &value);
}

static void knows_what_is_constant(void **state)
{
    g_autoptr(Image) image = guest_build(*state, NULL);
    uint32_t value;
    assert_true(image_read_constant(image, guest_symbol(image, "constant") + 1, 2, &value));
    assert_int_equal(value, 0x2233);
    assert_false(is_constant(image, "variable"));
    assert_int_equal(is_constant(image, "pointer"), !image_is_position_independent(image));
    assert_int_equal(image_is_linux(image), strstr(*state, "linux") != NULL);
    assert_false(image_is_shared_library(image));
}

static void knows_names_and_lines(void **state)
{
    g_autoptr(Image) image = guest_build(*state, NULL);
    g_autoptr(GArray) addresses = image_line_addresses(image, "elf/memory.c", 10);
    assert_true(addresses->len > 0);
    uint32_t address = *AT(addresses, uint32_t, 0);
    g_autofree char *line = image_source_line(image, address);
    assert_string_equal(line, "memory.c:10");
    g_autofree char *name = image_describe(image, guest_symbol(image, "main") + 4);
    assert_string_equal(name, "main+0x4");
    g_autoptr(GArray) none = image_line_addresses(image, "emory.c", 10);
    assert_int_equal(none->len, 0);

    const ImageSection *plt = image_section_named(image, ".plt");
    unsigned found = 0;
    for (uint32_t at = 0; at < plt->size; at += 4)
        found += g_strcmp0(image_plt_name(image, plt->address + at), "puts") == 0;
    assert_int_equal(found, 1);
}

static void reads_the_architecture(void **state)
{
    (void)state;
    static const char *const names[] = {"armv4t",   "armv5te", "armv6s-m", "armv7-m",
                                        "armv7e-m", "armv7-r", "armv7-a"};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        g_autofree char *command =
            g_strconcat(BARE_METAL "-mthumb -march=", names[i], SOURCE, NULL);
        g_autoptr(Image) image = guest_build(command, NULL);
        assert_string_equal(image_architecture(image)->name, names[i]);
        assert_int_equal(image_architecture(image)->has_thumb2, i >= 3);
    }
}

static void explains_a_shared_library(void **state)
{
    (void)state;
    g_autoptr(Image) image = guest_build(ARMHF "-shared -fPIC" SOURCE, NULL);
    g_autoptr(GError) error = NULL;
    assert_false(image_require_executable(image, &error));
    assert_contains(error->message, "small driver");
}

static void ask_everything(const Image *image)
{
    FOR_EACH (ImageSection, section, image_sections(image)) {
        uint32_t value;
        uint32_t last = section->address + section->size - 1;
        image_read_constant(image, last, 4, &value);
        image_plt_name(image, section->address);
        g_free(image_describe(image, last));
        g_free(image_source_line(image, last));
    }
    FOR_EACH (ImageSection, range, image_code_ranges(image))
        assert_ptr_equal(image_data_at(image, range->address, range->size), range->data);
    g_array_unref(image_line_addresses(image, "memory.c", 10));
}

static void survives_corruption(void **state)
{
    (void)state;
    g_autoptr(Image) good = guest_build(ARMHF SOURCE, NULL);
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    unsigned opened = 0;
    for (unsigned trial = 0; trial < 3000; trial++) {
        GByteArray *copy = g_bytes_unref_to_array(g_bytes_ref(image_bytes(good)));
        for (unsigned edits = 0; edits < 20; edits++)
            copy->data[g_rand_int(random) % copy->len] = g_rand_int(random);
        g_autoptr(GBytes) file = g_byte_array_free_to_bytes(copy);
        g_autoptr(Image) image = image_from_bytes("file", file, NULL);
        if (image)
            ask_everything(image);
        opened += image != NULL;
    }
    assert_in_range(opened, 500, 2900);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(names_what_is_wrong),
        cmocka_unit_test(checks_a_path_before_reading),
        WITH(knows_what_is_constant, ARMHF SOURCE),
        WITH(knows_what_is_constant, ARMEL "-static -fno-pie" SOURCE),
        WITH(knows_what_is_constant, CLANG SOURCE),
        WITH(knows_what_is_constant, BARE_METAL SOURCE),
        WITH(knows_what_is_constant, BARE_METAL "-Wl,-N" SOURCE),
        WITH(knows_names_and_lines, ARMHF SOURCE),
        WITH(knows_names_and_lines, CLANG SOURCE),
        cmocka_unit_test(reads_the_architecture),
        cmocka_unit_test(explains_a_shared_library),
        cmocka_unit_test(survives_corruption),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
