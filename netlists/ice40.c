/* The switches fill the logic tiles of columns 1 and 2, which every iCE40 from 1K up has. In the
 * layout a tile is 16 lines of bits, and LUT n has half of its table in each of lines 2n and
 * 2n + 1. */
#include "netlists/ice40.h"

#define LAYOUT "layout.asc"

enum { ROWS = 16, COLUMNS = 2, LUTS_IN_TILE = 8, IMAGE_BITS = 2 };
enum { LINE_BYTES = 54 + 1, TABLE_START = 36, TABLE_BITS_IN_LINE = 8 };

typedef struct {
    unsigned column, row, lut;
} Site;

static Site site_of(unsigned index)
{
    unsigned tile = index / LUTS_IN_TILE;
    return (Site){1 + tile / ROWS, 1 + tile % ROWS, index % LUTS_IN_TILE};
}

static char *switch_site(unsigned index)
{
    Site site = site_of(index);
    return g_strdup_printf("X%u/Y%u/lc%u", site.column, site.row, site.lut);
}

static char *constraints(const Board *board)
{
    return g_strdup_printf("set_io clk_i %s\n"
                           "set_io -pullup yes uart_rx_i %s\n"
                           "set_io -pullup yes button_ni %s\n"
                           "set_io uart_tx_o %s\n"
                           "set_io led_o %s\n",
                           board->pins.clock, board->pins.uart_rx, board->pins.button,
                           board->pins.uart_tx, board->pins.led);
}

/* Products are built from LUTs: Yosys 0.23's -dsp can drop a partial product, and nextpnr does not
 * time the paths through a DSP block. */
const FamilyFlow ICE40_FLOW = {
    .top = "netlists/chips/ice40.sv",
    .synthesis = "synth_ice40 -top chip -run :check\n",
    .router = "nextpnr-ice40",
    .packer = "icepack",
    .constraints_option = "--pcf",
    .layout_option = "--asc",
    .lut = "SB_LUT4",
    .lut_inputs = {"I0", "I1", "I2", "I3"},
    .lut_output = "O",
    .max_switches = COLUMNS * ROWS * LUTS_IN_TILE,
    .own_switches = IMAGE_BITS,
    .switch_site = switch_site,
    .constraints = constraints,
};

static bool switch_on(char *layout, unsigned index)
{
    Site site = site_of(index);
    g_autofree char *heading = g_strdup_printf(".logic_tile %u %u\n", site.column, site.row);
    char *tile = strstr(layout, heading);
    size_t tile_bytes = strlen(heading) + (size_t)2 * LUTS_IN_TILE * LINE_BYTES;
    if (!tile || strnlen(tile, tile_bytes) < tile_bytes)
        return false;
    for (size_t line = (size_t)2 * site.lut; line < 2 * site.lut + 2; line++) {
        char *table = tile + strlen(heading) + line * LINE_BYTES + TABLE_START;
        if (strspn(table, "0") < TABLE_BITS_IN_LINE)
            return false;
        memset(table, '1', TABLE_BITS_IN_LINE);
    }
    return true;
}

/* Without edges there is still one switch before the image's. */
static GBytes *pack_image(const char *layout, const char *setting, unsigned next_image,
                          Progress *progress, GError **error)
{
    g_autofree char *variant = g_strdup(layout);
    g_autofree char *switches =
        g_strdup_printf("%s%u%u", *setting ? setting : "0", next_image % 2, next_image / 2);
    for (unsigned i = 0; switches[i]; i++)
        if (switches[i] == '1' && !switch_on(variant, i)) {
            fail(error, "the routed design lacks switch %u; run `binhls synth` again", i);
            return NULL;
        }
    g_autoptr(ToolStep) step = step_new("packing", progress);
    step_add_text(step, LAYOUT, variant);
    return step_run(step, ARGV(ICE40_FLOW.packer, LAYOUT, ICE40_BITSTREAM), error)
               ? step_read(step, ICE40_BITSTREAM, error)
               : NULL;
}

GPtrArray *ice40_pack_images(const char *layout, const char *const *settings, Progress *progress,
                             GError **error)
{
    g_autoptr(GPtrArray) images = g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref);
    for (unsigned i = 0; settings[i]; i++) {
        GBytes *image =
            pack_image(layout, settings[i], settings[i + 1] ? i + 1 : 0, progress, error);
        if (!image)
            return NULL;
        g_ptr_array_add(images, image);
    }
    return g_steal_pointer(&images);
}

ToolStep *ice40_pack_flash(const GPtrArray *images, Progress *progress, GError **error)
{
    static const char *const NAMES[ICE40_MAX_IMAGES] = {"0.bin", "1.bin", "2.bin", "3.bin"};
    const char *argv[4 + ICE40_MAX_IMAGES + 1] = {"icemulti", "-p0", "-o", ICE40_BITSTREAM};
    g_assert(images->len <= ICE40_MAX_IMAGES);
    g_autoptr(ToolStep) step = step_new("packing", progress);
    for (unsigned i = 0; i < images->len; i++) {
        step_add(step, NAMES[i], images->pdata[i]);
        argv[4 + i] = NAMES[i];
    }
    return step_run(step, argv, error) ? g_steal_pointer(&step) : NULL;
}
