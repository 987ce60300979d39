/* An ELF file, through all that `binhls loops` does: headers, symbols, line tables, the discovery
 * of code and the verdict on each loop. */
#include "common/array.h"
#include "flow/loops/loops.h"
#include "tests/fuzz/readers/target.h"

static void check_printable(const char *text)
{
    for (; text && *text; text++)
        g_assert(g_ascii_isprint(*text));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static Program program;
    if (!program.platform.name[0])
        platform_load(&program.platform, NULL, NULL, NULL);

    g_autoptr(GBytes) bytes = g_bytes_new(data, size);
    g_autoptr(GError) error = NULL;
    g_autoptr(Image) image = image_from_bytes("input", bytes, &error);
    if (!target_succeeded(image, error))
        return 0;
    program.original = image;
    g_autoptr(LoopReport) report = loops_report(&program, NULL, &error);
    g_assert(report);
    FOR_EACH (LoopRow, row, report->loops) {
        g_assert(code_find(row->loop->instructions, row->loop->header, NULL));
        check_printable(row->name);
        check_printable(row->source);
        check_printable(row->refusal);
    }
    g_array_unref(image_line_addresses(image, "nest.c", 15));
    return 0;
}
