/* A frame, the least that a partial bitstream can write, runs the height of a column of tiles. The
 * switches are therefore the two LUTs of slice D in each tile of one column: 126 of them take 16
 * frames. Slice D is never LUT RAM, whose live contents a load would undo. */
#include "netlists/ecp5.h"

#include <inttypes.h>

#define LAYOUT "layout.config"
#define BEFORE "before.config"
#define PACKED_SVF "packed.svf"
#define TABLE_OFF "0000000000000000"

/* The 45F, the one ECP5 with switches. A column at its edge is in the way of no carry chain. */
enum { FIRST_COLUMN = 2, FIRST_ROW = 2, FIRST_MEMORY_ROW = 10, MEMORY_ROW_PITCH = 12 };
enum { SWITCHES_IN_COLUMN = 2 * 63, SWITCH_COLUMNS = 4, TABLE_BITS = 16 };

/* A partial of four columns is 20 KB of SVF, and the whole chip 2 MB. */
enum { MAX_PARTIAL_SVF_BYTES = 64 << 10 };

/* What a PLL's phase detector and its oscillator can do. */
enum { MIN_DETECTOR_HZ = 3125000, TYPICAL_VCO_HZ = 600000000, MAX_DIVISOR = 80 };

typedef struct {
    unsigned column, row, lut;
} Site;

static Site site_of(unsigned index)
{
    unsigned row = FIRST_ROW + index % SWITCHES_IN_COLUMN / 2;
    for (unsigned gap = FIRST_MEMORY_ROW; gap <= row && gap < 64; gap += MEMORY_ROW_PITCH)
        row++;
    return (Site){FIRST_COLUMN + index / SWITCHES_IN_COLUMN, row, index % 2};
}

static char *switch_site(unsigned index)
{
    Site site = site_of(index);
    return g_strdup_printf("X%u/Y%u/SLICED.K%u", site.column, site.row, site.lut);
}

static bool add_pll(const Board *board, GString *package, GError **error)
{
    uint64_t output = (TYPICAL_VCO_HZ + board->clock_hz / 2) / board->clock_hz;
    for (uint64_t input = 1; input * MIN_DETECTOR_HZ <= board->oscillator_hz; input++) {
        uint64_t feedback = board->clock_hz * input / board->oscillator_hz;
        if (feedback * board->oscillator_hz != board->clock_hz * input || feedback > MAX_DIVISOR)
            continue;
        g_string_append_printf(package,
                               "  localparam int INPUT_DIVISOR = %" PRIu64 ";\n"
                               "  localparam int FEEDBACK_DIVISOR = %" PRIu64 ";\n"
                               "  localparam int OUTPUT_DIVISOR = %" PRIu64 ";\n",
                               input, feedback, MIN(output, 128));
        return true;
    }
    return fail(error,
                "the PLL cannot make board %s's clock.hz from its oscillator; choose a multiple "
                "of a fraction of it that is 3.125 MHz or more",
                board->name);
}

/* Without the setting in the layout itself, a partial would clear it. */
static char *constraints(const Board *board)
{
    const char *const pins[][2] = {{"clk_i", board->pins.clock},
                                   {"uart_rx_i", board->pins.uart_rx},
                                   {"uart_tx_o", board->pins.uart_tx},
                                   {"led_o", board->pins.led}};
    GString *text = g_string_new(NULL);
    if (board->reconfiguration == RECONFIGURE_PARTIAL)
        g_string_append(text, "SYSCONFIG BACKGROUND_RECONFIG=ON;\n");
    for (unsigned i = 0; i < G_N_ELEMENTS(pins); i++)
        g_string_append_printf(text,
                               "LOCATE COMP \"%s\" SITE \"%s\";\n"
                               "IOBUF PORT \"%s\" IO_TYPE=LVCMOS33 PULLMODE=UP;\n",
                               pins[i][0], pins[i][1], pins[i][0]);
    g_string_append_printf(text, "FREQUENCY PORT \"clk_i\" %" PRIu64 " HZ;\n",
                           board->oscillator_hz);
    return g_string_free(text, FALSE);
}

/* ABC9 sees the delay of carry chains. The placer is told to favour timing, and each region's
 * outputs are merged within the region: mixed with those of others, they take many more long wires,
 * and the router then fails round the shell. */
const FamilyFlow ECP5_FLOW = {
    .top = "netlists/chips/ecp5.sv",
    .synthesis = "synth_ecp5 -nowidelut -abc9 -top chip -run :map_luts\n"
                 "setattr -set abc9_keep 1 w:*.accelerator.from_*\n"
                 "synth_ecp5 -nowidelut -abc9 -run map_luts:check\n",
    .veal_modules = "netlists/chips/ecp5_veal.sv",
    .veal_cells = "netlists/chips/ecp5_veal_cells.v",
    .router = "nextpnr-ecp5",
    .packer = "ecppack",
    .constraints_option = "--lpf",
    .layout_option = "--textcfg",
    .lut = "LUT4",
    .lut_inputs = {"A", "B", "C", "D"},
    .lut_output = "Z",
    .max_switches = SWITCH_COLUMNS * SWITCHES_IN_COLUMN,
    .switch_site = switch_site,
    .add_parameters = add_pll,
    .constraints = constraints,
};

/* The chip's user code names the layout that it holds. A blank chip reads as 0. */
static uint32_t user_code(const char *layout)
{
    g_autofree char *hash = g_compute_checksum_for_string(G_CHECKSUM_SHA256, layout, -1);
    hash[7] = '\0';
    return (uint32_t)g_ascii_strtoull(hash, NULL, 16) | 1U << 28;
}

ToolStep *ecp5_pack_whole(const Board *board, const char *layout, Progress *progress,
                          GError **error)
{
    g_autoptr(ToolStep) step = step_new("packing", progress);
    g_autofree char *code = g_strdup_printf("%u", user_code(layout));
    const char *background = board->reconfiguration == RECONFIGURE_PARTIAL ? "--background" : NULL;
    step_add_text(step, LAYOUT, layout);
    return step_run(step,
                    ARGV(ECP5_FLOW.packer, LAYOUT, ECP5_BITSTREAM, "--svf", ECP5_WHOLE_SVF,
                         "--usercode", code, background),
                    error)
               ? g_steal_pointer(&step)
               : NULL;
}

static char *find_table(char *layout, Site site)
{
    g_autofree char *heading = g_strdup_printf(".tile R%uC%u:PLC2\n", site.row, site.column);
    g_autofree char *line = g_strdup_printf("word: SLICED.K%u.INIT " TABLE_OFF, site.lut);
    char *tile = strstr(layout, heading);
    char *end = tile ? strstr(tile, "\n\n") : NULL;
    char *word = end ? g_strstr_len(tile, end - tile, line) : NULL;
    return word ? word + strlen(line) - TABLE_BITS : NULL;
}

/* Adds the layout in which the switches marked `on` in the setting are on. */
static bool add_variant(ToolStep *step, const char *name, const char *layout, const char *setting,
                        char on, GError **error)
{
    g_autofree char *variant = g_strdup(layout);
    for (unsigned i = 0; setting[i]; i++) {
        char *table = find_table(variant, site_of(i));
        if (!table)
            return fail(error, "the routed design lacks switch %u; run `binhls synth` again", i);
        if (setting[i] == on)
            memset(table, '1', TABLE_BITS);
    }
    step_add_text(step, name, variant);
    return true;
}

/* Written over another layout, a partial would join wires that do not belong together. OpenOCD
 * sends all that it can before it compares an answer, and TRST makes it compare first. */
static bool write_guarded(const ToolStep *step, const char *layout, GError **error)
{
    static const char FIRST_COMMAND[] = "SIR\t8\tTDI  (79);";
    g_autofree char *packed_path = step_path(step, PACKED_SVF);
    g_autofree char *packed = NULL;
    if (!g_file_get_contents(packed_path, &packed, NULL, error))
        return false;
    const char *start = strstr(packed, FIRST_COMMAND);
    if (!start || strstr(packed, "TDI  (0E)") || strlen(packed) > MAX_PARTIAL_SVF_BYTES)
        return fail(error, "ecppack wrote no partial bitstream; Trellis 1.4 is known to work");

    g_autofree char *guarded =
        g_strdup_printf("%.*s"
                        "! Stops here unless the chip holds the base bitstream.\n"
                        "SIR\t8\tTDI  (C0);\n"
                        "RUNTEST\tIDLE\t2 TCK\t1.00E-03 SEC;\n"
                        "SDR\t32\tTDI  (00000000)\tTDO  (%08X)\tMASK (FFFFFFFF);\n"
                        "TRST\tOFF;\n\n"
                        "%s",
                        (int)(start - packed), packed, user_code(layout), start);
    g_autofree char *path = step_path(step, ECP5_PARTIAL_SVF);
    return g_file_set_contents(path, guarded, -1, error);
}

/* A delta holds the frames that differ, so one from the opposite setting holds them all. With
 * --background, ecppack would put the whole chip into the SVF. */
ToolStep *ecp5_pack_partial(const char *layout, const char *setting, Progress *progress,
                            GError **error)
{
    g_autoptr(ToolStep) step = step_new("packing", progress);
    bool is_packed = add_variant(step, LAYOUT, layout, setting, '1', error) &&
                     add_variant(step, BEFORE, layout, setting, '0', error) &&
                     step_run(step,
                              ARGV(ECP5_FLOW.packer, LAYOUT, ECP5_PARTIAL_PAYLOAD, "--delta",
                                   BEFORE, "--svf", PACKED_SVF),
                              error) &&
                     write_guarded(step, layout, error);
    return is_packed ? g_steal_pointer(&step) : NULL;
}
