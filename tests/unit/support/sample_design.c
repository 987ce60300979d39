#include "tests/unit/support/sample_design.h"

#include "hls/circuit/accelerator.h"

static char *read_module(const char *name)
{
    g_autofree char *path = g_strdup_printf("tests/regions/%s.sv", name);
    char *text = NULL;
    g_assert_true(g_file_get_contents(path, &text, NULL, NULL));
    return text;
}

Design *sample_design(bool lean, uint32_t *identity)
{
    g_autofree char *vector = read_module("region_1000");
    g_autofree char *partial = read_module("region_1000_c0_c1");
    g_autofree char *divide = read_module("region_2000");
    AcceleratorRegion regions[] = {
        [SAMPLE_VECTOR] = {.entry = 0x1000,
                           .text = vector,
                           .partials = &(AcceleratorPartial){"c0_c1", partial},
                           .partial_count = 1,
                           .edge_count = 1,
                           .stream_ports = 0x3},
        [SAMPLE_DIVIDE] = {.entry = 0x2001, .text = divide, .edge_count = 8, .divides = true},
    };
    return accelerator_generate(regions, lean ? 1 : SAMPLE_REGION_COUNT, identity);
}
