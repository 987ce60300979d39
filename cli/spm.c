/* binhls spm: a program that runs from a scratchpad, and how that compares with a cache. */
#include "flow/spm/spm.h"
#include "cli/chain.h"
#include "cli/commands.h"
#include "cli/terminal.h"
#include "flow/spm/record.h"
#include "sim/timing/energy.h"

enum { STAYS_SHOWN = 3 };

typedef struct {
    char *size, *mode, *buffer, *place;
    char **trainings;
    gboolean code_only, keep_cache, page_all;
} Flags;

static void flags_clear(Flags *flags)
{
    g_free(flags->size);
    g_free(flags->mode);
    g_free(flags->buffer);
    g_free(flags->place);
    g_strfreev(flags->trainings);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Flags, flags_clear)

static bool parse(Options *options, Flags *flags, int argc, char **argv)
{
    const GOptionEntry entries[] = {
        {"size", 0, 0, G_OPTION_ARG_FILENAME, &flags->size, "The scratchpad's size, such as 8K",
         "BYTES"},
        {"mode", 0, 0, G_OPTION_ARG_FILENAME, &flags->mode, "How code gets there; by default paged",
         "static|paged|mmu"},
        {"code-only", 0, 0, G_OPTION_ARG_NONE, &flags->code_only,
         "Leave the stack in external memory", NULL},
        {"keep-cache", 0, 0, G_OPTION_ARG_NONE, &flags->keep_cache,
         "Keep the instruction cache beside the scratchpad", NULL},
        {"train", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &flags->trainings,
         "Profile one more run, with these arguments", "'ARGS'"},
        {"buffer", 0, 0, G_OPTION_ARG_FILENAME, &flags->buffer,
         "Paged: give the execution buffer this size", "BYTES"},
        {"place", 0, 0, G_OPTION_ARG_FILENAME, &flags->place,
         "Bare metal: where the added code goes", "ADDRESS"},
        {"page-all", 0, 0, G_OPTION_ARG_NONE, &flags->page_all,
         "For testing, with --buffer: pin only what cannot be paged", NULL},
        G_OPTION_ENTRY_NULL,
    };
    Syntax syntax = {
        "PROGRAM",
        "Moves the hot code and the stack to a scratchpad that replaces the instruction "
        "cache, and writes a bundle.",
        OPTIONS_STEP, entries};
    return options_parse(options, &syntax, argc, argv);
}

/* Rounds down to the controller's granule. NULL leaves *bytes as it is. */
static bool read_size(const char *option, const char *text, uint32_t *bytes, GError **error)
{
    uint64_t size;
    if (!text)
        return true;
    if (!platform_parse_size(text, &size) || size < SPM_GRANULE_BYTES || size > SPM_MAX_BYTES)
        return fail(error, "%s takes a size from %d bytes to %dK, such as 8192 or 8K, not `%s`",
                    option, SPM_GRANULE_BYTES, SPM_MAX_BYTES >> 10, text);
    *bytes = size & -SPM_GRANULE_BYTES;
    return true;
}

static bool read_trainings(char *const *lines, GPtrArray *runs, GError **error)
{
    for (char *const *line = lines; line && *line; line++) {
        char **words = NULL;
        if (line[0][strspn(*line, " \t")] && !g_shell_parse_argv(*line, NULL, &words, NULL))
            return fail(error, "--train takes the program's arguments as a shell would, not `%s`",
                        *line);
        g_ptr_array_add(runs, words ? words : g_new0(char *, 1));
    }
    return true;
}

static bool apply_flags(const Flags *flags, SpmOptions *request, GError **error)
{
    const char *mode = flags->mode ? flags->mode : spm_mode_name(SPM_MODE_PAGED);
    for (request->mode = 0; !g_str_equal(mode, spm_mode_name(request->mode)); request->mode++)
        if (request->mode == SPM_MODE_MMU)
            return fail(error, "there is no mode '%s'; take static, paged or mmu", mode);
    if (flags->buffer && request->mode != SPM_MODE_PAGED)
        return fail(error, "--buffer needs --mode paged");
    if (flags->page_all && !flags->buffer)
        return fail(error, "--page-all needs --buffer");
    request->wishes = (SpmWishes){.code_only = flags->code_only, .pages_all = flags->page_all};
    request->keeps_cache = flags->keep_cache;
    request->progress = terminal_activity;
    return read_size("--buffer", flags->buffer, &request->wishes.buffer_bytes, error) &&
           options_place("--place", flags->place, &request->place, error);
}

/* The size goes through the platform's own reader, which knows what else it has to agree with. */
static bool set_size(Platform *platform, uint32_t size, GError **error)
{
    g_autofree char *text = platform_format(platform);
    g_autofree char *name = g_strdup(platform->name);
    g_autofree char *setting = g_strdup_printf("scratchpad.size=%u", size);
    return platform_parse(platform, text, name, (char *[]){setting, NULL}, error);
}

/* ---- The report ---- */

static double percent(uint64_t part, uint64_t whole)
{
    return 100.0 * (double)part / (double)MAX(whole, 1);
}

static void print_places(const SpmOutcome *outcome, FILE *report)
{
    const SpmPlan *plan = outcome->chosen->plan;
    g_autoptr(Table) table = table_new("code\t>units\t>bytes\t>fetches");
    for (SpmPlace place = SPM_PINNED, shown = 0; shown < SPM_PLACES;
         shown++, place = (place + 1) % SPM_PLACES) {
        uint64_t count = 0, bytes = 0, fetches = 0;
        for (unsigned i = 0; i < plan->units->units->len; i++) {
            const SpmUnit *unit = AT(plan->units->units, SpmUnit, i);
            count += plan->places[i] == place;
            bytes += plan->places[i] == place ? outcome->chosen->unit_bytes[i] : 0;
            fetches += plan->places[i] == place ? unit->fetches : 0;
        }
        if (count)
            table_add(table, "%s\t%s\t%s\t%.1f%%", spm_plan_place_name(plan, place), GROUPED(count),
                      GROUPED(bytes), percent(fetches, outcome->program.fetches));
    }
    table_print(table, report);
    if (plan->buffer_bytes)
        terminal_print(report, "execution buffer: %s\n", COUNTED(plan->buffer_bytes, "byte"));
    if (!plan->stack_bytes)
        return;
    terminal_print(report, "stack: %s%s", COUNTED(plan->stack_bytes, "byte"),
                   plan->roots->len             ? ", from"
                   : plan->mode == SPM_MODE_MMU ? " are paged"
                                                : " are pinned");
    FOR_EACH (CodeAddress, root, plan->roots) {
        g_autofree char *name = image_describe(code_image(outcome->code), address_of_bytes(*root));
        terminal_print(report, name ? " 0x%x %s" : " 0x%x", address_of_bytes(*root), name);
    }
    terminal_print(report, "\n");
}

static void print_stays(const SpmOutcome *outcome, FILE *report)
{
    const double noticeable = 0.1;
    unsigned shown = 0;
    FOR_EACH (SpmStay, stay, outcome->program.stays) {
        double share = percent(stay->fetches, outcome->program.fetches);
        if (share < noticeable || shown++ >= STAYS_SHOWN)
            continue;
        g_autofree char *name =
            image_describe(code_image(outcome->code), address_of_bytes(stay->address));
        terminal_print(report, "0x%x%s%s stays, %.1f%% of the fetches: %s\n",
                       address_of_bytes(stay->address), name ? " " : "", name ? name : "", share,
                       stay->reason);
    }
}

static void add_measurement(Table *table, const char *name, uint32_t bytes, double area,
                            const SpmMeasurement *own, const SpmMeasurement *base)
{
    table_add(table, "%s\t%s\t%.3f\t%s\t%.3f\t%.3f\t%.3f", name, GROUPED(bytes), area,
              GROUPED(own->cycles), (double)own->cycles / (double)base->cycles,
              own->energy_nj / base->energy_nj, own->memory_energy_nj / base->memory_energy_nj);
}

/* With the cache that stands beside it, if any. */
static double scratchpad_area(const SpmOutcome *outcome, const Platform *platform)
{
    double area = energy_area(platform->scratchpad.size, 0);
    if (outcome->program.keeps_cache)
        return area + energy_area(platform->icache.size, platform->icache.ways);
    if (outcome->chosen->plan->mode == SPM_MODE_MMU)
        return area + energy_area(platform->scratchpad.minicache, 1);
    return area;
}

static void print_comparison(const SpmOutcome *outcome, const Platform *platform, FILE *report)
{
    if (!outcome->scratchpad.cycles) {
        terminal_print(
            report, "a training run was cut short, so the placement was neither tried nor timed\n");
        return;
    }
    const SpmMeasurement *base = &outcome->four_way;
    const SpmMeasurement *direct = &outcome->direct_mapped;
    SpmMode mode = outcome->chosen->plan->mode;
    bool keeps_cache = outcome->program.keeps_cache;
    g_autofree char *name = g_strdup_printf("scratchpad, %s%s", spm_mode_name(mode),
                                            keeps_cache ? ", with the cache" : "");
    g_autoptr(Table) table =
        table_new("memory\t>bytes\t>mm2\t>cycles\t>time\t>energy\t>memory energy");
    add_measurement(table, "four-way cache", base->cache.size, energy_area(base->cache.size, 4),
                    base, base);
    add_measurement(table, "direct-mapped cache", direct->cache.size,
                    energy_area(direct->cache.size, 1), direct, base);
    add_measurement(table, name, platform->scratchpad.size, scratchpad_area(outcome, platform),
                    &outcome->scratchpad, base);
    table_print(table, report);
    terminal_print(
        report,
        "on platform %s; area and energy are estimates, and the four-way cache takes %s nJ\n",
        platform->name, GROUPED((uint64_t)base->energy_nj));
}

static json_t *measurement_json(uint32_t bytes, double area, const SpmMeasurement *measured)
{
    return json_pack("{si sf sI sf sf}", "bytes", bytes, "area_mm2", area, "cycles",
                     (json_int_t)measured->cycles, "energy_nj", measured->energy_nj,
                     "memory_energy_nj", measured->memory_energy_nj);
}

static json_t *cache_json(const SpmMeasurement *measured, unsigned ways)
{
    return measurement_json(measured->cache.size, energy_area(measured->cache.size, ways),
                            measured);
}

static json_t *report_json(const SpmOutcome *outcome, const Platform *platform)
{
    json_t *root = bundle_get_json(outcome->bundle, SPM_PLACEMENT_PATH);
    if (outcome->scratchpad.cycles)
        json_object_update_new(
            root,
            json_pack("{so so so}", "four_way", cache_json(&outcome->four_way, 4), "direct_mapped",
                      cache_json(&outcome->direct_mapped, 1), "scratchpad",
                      measurement_json(platform->scratchpad.size,
                                       scratchpad_area(outcome, platform), &outcome->scratchpad)));
    return root;
}

static void note_plan(Chain *chain, const Flags *flags)
{
    g_autofree char *size = g_strdup_printf("%u", chain->program->platform.scratchpad.size);
    chain_plan(chain, "--size", size);
    chain_plan(chain, "--mode", flags->mode);
    chain_plan(chain, "--buffer", flags->buffer);
    chain_plan(chain, "--place", flags->place);
    chain_plan_flag(chain, "--code-only", flags->code_only);
    chain_plan_flag(chain, "--keep-cache", flags->keep_cache);
    chain_plan_flag(chain, "--page-all", flags->page_all);
    for (char **line = flags->trainings; line && *line; line++)
        chain_plan(chain, "--train", *line);
}

int step_spm(Chain *chain, int argc, char **argv)
{
    g_auto(Options) options = {0};
    g_auto(Flags) flags = {0};
    g_autoptr(GError) error = NULL;
    g_autoptr(GPtrArray) more_runs = g_ptr_array_new_with_free_func((GDestroyNotify)g_strfreev);
    SpmOptions request = {.run = &chain->run, .more_runs = more_runs};
    uint32_t size = 0;
    if (!parse(&options, &flags, argc, argv))
        return EXIT_USAGE;
    if (!read_size("--size", flags.size, &size, &error) || !apply_flags(&flags, &request, &error) ||
        !read_trainings(flags.trainings, more_runs, &error))
        return options_misuse(argv[0], "%s", error->message);
    if (!chain_begin(chain, &options, &error))
        return chain_fail(chain, error);
    Platform *platform = &chain->program->platform;
    if (!size && !platform->scratchpad.size)
        return options_misuse(argv[0], "--size is missing");

    request.compares = !chain->options.quiet || chain->options.json;
    g_auto(SpmOutcome) outcome = {0};
    bool done = (!size || set_size(platform, size, &error)) &&
                spm_program(chain->program, &request, &outcome, &error);
    terminal_progress_clear();
    if (!done)
        return chain_fail(chain, error);
    for (unsigned i = 0; i < outcome.warnings->len; i++)
        terminal_print(chain->warnings, "%s\n", (const char *)outcome.warnings->pdata[i]);
    if (request.compares) {
        print_places(&outcome, chain->report);
        print_stays(&outcome, chain->report);
        print_comparison(&outcome, platform, chain->report);
        chain_result(chain, report_json(&outcome, platform));
    }
    note_plan(chain, &flags);
    return chain_finish(chain, g_steal_pointer(&outcome.bundle));
}

int command_spm(int argc, char **argv)
{
    return chain_command(STEP_SPM, argc, argv);
}
