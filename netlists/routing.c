#include "netlists/routing.h"

#include "netlists/spacers.h"
#include "netlists/synthesis.h"

#include <stdlib.h>
#include <string.h>

#define NETLIST "chip.json"
#define CONSTRAINTS "constraints"
#define LAYOUT "layout"
#define REPORT "report.json"

/* By nextpnr's names for them. */
static const char *const RESOURCES[][2] = {
    {"MULT18X18D", "multipliers"}, {"TRELLIS_COMB", "LUTs"}, {"TRELLIS_FF", "flip-flops"},
    {"DP16KD", "block RAMs"},      {"ICESTORM_LC", "LUTs"},  {"ICESTORM_RAM", "block RAMs"},
};

/* Source positions are a third of a netlist, and the critical path is traced by names. */
static ToolStep *synthesize(const Chip *chip, Progress *progress, GError **error)
{
    g_autofree char *files = design_file_list(chip->design, " ");
    g_autofree char *script = g_strdup_printf(SYNTHESIS_PROLOGUE "read_verilog -sv %s\n"
                                                                 "%s"
                                                                 "check -assert\n"
                                                                 "blackbox =A:whitebox\n"
                                                                 "setattr -unset src\n"
                                                                 "stat\n"
                                                                 "write_json " NETLIST "\n",
                                              g_strchomp(files), chip->synthesis);
    return synthesis_step(chip->design, script, progress, error);
}

/* The netlist as the router gets it. */
static GBytes *read_netlist(const ToolStep *synthesis, const Board *board, Area area,
                            GError **error)
{
    if (!spacers_are_wanted(board, area))
        return step_read(synthesis, NETLIST, error);
    json_auto_t *netlist = step_read_json(synthesis, NETLIST, error);
    if (!netlist)
        return NULL;
    spacers_add(json_object_get(json_object_get(netlist, "modules"), CHIP_TOP_MODULE));
    char *text = json_dumps(netlist, JSON_COMPACT);
    return g_bytes_new_with_free_func(text, strlen(text), free, text);
}

typedef struct {
    uint64_t connections, attempts;
} Effort;

static bool is_hopeless(const Effort *effort)
{
    /* Designs that route take up to five or so. */
    enum { MAX_ATTEMPTS_PER_CONNECTION = 10 };
    return effort->attempts > MAX_ATTEMPTS_PER_CONNECTION * effort->connections;
}

/* nextpnr never gives up. It prints "Routing 900 arcs.", and then rows that start with the number
 * of its attempts. */
static bool watch_router(void *data, const char *line)
{
    Effort *effort = data;
    if (g_regex_match_simple("^Info: Routing \\d+ arcs", line, G_REGEX_RAW, 0))
        effort->connections = g_ascii_strtoull(line + strlen("Info: Routing"), NULL, 10);
    else if (effort->connections && g_regex_match_simple("^Info: +\\d+ \\|", line, G_REGEX_RAW, 0))
        effort->attempts = g_ascii_strtoull(line + strlen("Info:"), NULL, 10);
    return !is_hopeless(effort);
}

static bool route(ToolStep *step, const Chip *chip, unsigned seed, GError **error)
{
    const Board *board = chip->board;
    const FamilyFlow *family = chip->family;
    g_autofree char *device = g_strconcat("--", board->device, NULL);
    g_autofree char *seed_text = g_strdup_printf("%u", seed);
    g_autofree char *mhz = g_strdup_printf("%g", (double)board->clock_hz / 1e6);
    step_add_text(step, CONSTRAINTS, chip->constraints);
    return step_run(step,
                    ARGV(family->router, device, "--package", board->package, "--json", NETLIST,
                         family->constraints_option, CONSTRAINTS, "--freq", mhz, "--seed",
                         seed_text, "--timing-allow-fail", "--placer-heap-timingweight", "30",
                         family->layout_option, LAYOUT, "--report", REPORT,
                         board->speed ? "--speed" : NULL, board->speed),
                    error);
}

/* The router writes no report when it fails, but its log has lines like "DP16KD: 120/ 108". */
static Shortage find_shortage(const char *log)
{
    for (unsigned i = 0; i < G_N_ELEMENTS(RESOURCES); i++) {
        g_autofree char *label = g_strdup_printf(" %s: ", RESOURCES[i][0]);
        const char *line = strstr(log, label);
        if (!line)
            continue;
        char *slash;
        Shortage shortage = {RESOURCES[i][1], g_ascii_strtoull(line + strlen(label), &slash, 10),
                             0};
        if (*slash == '/')
            shortage.available = g_ascii_strtoull(slash + 1, NULL, 10);
        if (*slash == '/' && shortage.needed > shortage.available)
            return shortage;
    }
    return (Shortage){0};
}

static bool read_results(Routing *routing, const ToolStep *step, const json_t *module,
                         const Chip *chip, GError **error)
{
    json_auto_t *report = step_read_json(step, REPORT, error);
    g_autofree char *layout = step_path(step, LAYOUT);
    if (!report || !g_file_get_contents(layout, &routing->layout, NULL, error))
        return false;
    json_t *clocks = json_object_get(report, "fmax");
    json_t *achieved =
        json_object_get(json_object_iter_value(json_object_iter(clocks)), "achieved");
    if (json_object_size(clocks) != 1 || !json_is_number(achieved))
        return fail(error, "%s did not report the frequency of exactly one clock",
                    chip->family->router);
    routing->log_path = step_path(step, STEP_LOG);
    routing->fmax_mhz = json_number_value(achieved);
    routing->critical_path = critical_path_trace(report, module, chip->design);
    return true;
}

Routing *routing_run(const Chip *chip, unsigned seed, Progress *progress, GError **error)
{
    if (!step_require(chip->family->router, error) || !step_require(chip->family->packer, error))
        return NULL;
    g_autoptr(ToolStep) synthesis = synthesize(chip, progress, error);
    json_auto_t *module =
        synthesis ? synthesis_read_module(synthesis, NETLIST, CHIP_TOP_MODULE, error) : NULL;
    g_autoptr(GBytes) netlist =
        module ? read_netlist(synthesis, chip->board, area_of_module(module), error) : NULL;
    if (!netlist)
        return NULL;

    g_autoptr(ToolStep) step = step_new("routing", progress);
    g_autoptr(GError) failure = NULL;
    Effort effort = {0};
    step_add(step, NETLIST, netlist);
    step_watch(step, watch_router, &effort);
    bool is_routed = route(step, chip, seed, &failure);

    g_autoptr(Routing) routing = g_new(Routing, 1);
    *routing = (Routing){.area = area_of_module(module),
                         .synthesis_log = g_strdup(step_log(synthesis)),
                         .routing_log = g_strdup(step_log(step)),
                         .shortage = find_shortage(step_log(step)),
                         .is_crowded = is_hopeless(&effort)};
    if (routing->shortage.resource || routing->is_crowded ||
        (is_routed && read_results(routing, step, module, chip, &failure)))
        return g_steal_pointer(&routing);
    g_propagate_error(error, g_steal_pointer(&failure));
    return NULL;
}

void routing_free(Routing *routing)
{
    g_free(routing->synthesis_log);
    g_free(routing->routing_log);
    g_free(routing->layout);
    g_free(routing->log_path);
    if (routing->critical_path)
        g_array_unref(routing->critical_path);
    g_free(routing);
}
