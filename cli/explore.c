/* binhls explore: sweeps the loop accelerator's geometry over some programs. */
#include "cli/commands.h"
#include "cli/options.h"
#include "cli/table.h"
#include "common/array.h"
#include "flow/explore/report.h"
#include "flow/explore/results.h"

#include <errno.h>
#include <string.h>

typedef struct {
    char **ranges;
    char *output, *point;
    gboolean commands;
} Flags;

static bool parse(Options *options, Flags *flags, int argc, char **argv)
{
    const GOptionEntry entries[] = {
        {"output", 'o', 0, G_OPTION_ARG_FILENAME, &flags->output,
         "The folder to write, or to resume; by default `sweep`", "FOLDER"},
        {"sweep", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &flags->ranges,
         "Vary only this, as in integer_units=1,2,4", "RESOURCE=VALUES"},
        {"commands", 0, 0, G_OPTION_ARG_NONE, &flags->commands,
         "Print a command for each point that is still to be measured", NULL},
        {"point", 0, 0, G_OPTION_ARG_FILENAME, &flags->point,
         "Measure one point, and print its line of results.jsonl", "KEY"},
        G_OPTION_ENTRY_NULL,
    };
    Syntax syntax = {"PROGRAM...",
                     "Measures speedup and area for many sizes of the loop accelerator.",
                     OPTIONS_PLATFORM | OPTIONS_RUN | OPTIONS_MANY | OPTIONS_JSON, entries};
    return options_parse(options, &syntax, argc, argv);
}

static Sweep *open_sweep(const Options *options, const Flags *flags, const char *folder,
                         GError **error)
{
    Platform platform;
    if (!platform_load(&platform, options->platform, options->settings, error))
        return NULL;
    g_autoptr(GPtrArray) programs = g_ptr_array_new_with_free_func((GDestroyNotify)program_free);
    for (char **path = options->programs; *path; path++) {
        Program *program = program_open(*path, options->platform, options->settings, error);
        if (!program)
            return NULL;
        g_ptr_array_add(programs, program);
        if (!program_rewind(program, program->bundle, STEP_TRANSLATE, error))
            return NULL;
    }
    MachineOptions run = options_for_machine(options, NULL);
    return sweep_new(g_steal_pointer(&programs), &platform, flags->ranges, &run, folder, error);
}

static bool print_point(const Sweep *sweep, const char *key, GError **error)
{
    g_autoptr(GArray) points = sweep_open_points(sweep, NULL);
    FOR_EACH (SweepPoint, point, points) {
        if (!g_str_equal(point->key, key))
            continue;
        json_auto_t *result = sweep_measure(sweep, point, error);
        g_autofree char *line = result ? results_format(result) : NULL;
        terminal_progress_clear();
        return line && fputs(line, stdout) >= 0;
    }
    return fail(error,
                "this sweep has no point %s; binhls, the programs, the platform and the "
                "folders of --dir have to be the same as where the commands were printed",
                key);
}

/* The command line again, for a shell, with --point in place of --commands. */
static bool print_commands(const GArray *points, char *const *words, GError **error)
{
    g_autoptr(GString) rest = g_string_new(NULL);
    bool is_ours = true;
    for (char *const *word = words + 1; *word; word++) {
        if (strchr(*word, '\n'))
            return fail(error, "an argument holds a line break, so no command fits on one line");
        is_ours &= !g_str_equal(*word, "--");
        g_autofree char *quoted = g_shell_quote(*word);
        if (!is_ours || !g_str_equal(*word, "--commands"))
            g_string_append_printf(rest, " %s", quoted);
    }
    terminal_progress_clear();
    FOR_EACH (SweepPoint, point, points)
        printf("binhls explore --point %s%s\n", point->key, rest->str);
    return true;
}

static bool measure_all(const Sweep *sweep, const GArray *points, const char *folder,
                        json_t *results, GError **error)
{
    for (unsigned i = 0; i < points->len; i++) {
        const SweepPoint *point = AT(points, SweepPoint, i);
        terminal_progress("point %u of %u: %s", i + 1, points->len,
                          point->program ? point->program->name : "synthesis");
        json_auto_t *result = sweep_measure(sweep, point, error);
        if (!result || !results_append(folder, result, error))
            return false;
        json_object_set(results, point->key, result);
    }
    return true;
}

static void print_summary(const Sweep *sweep, const json_t *results, const char *folder)
{
    g_autoptr(Table) table = table_new("resource\t>value\t>LUTs\t>speedup");
    for (unsigned i = 0; i < sweep->variants->len; i++) {
        const SweepVariant *variant = sweep->variants->pdata[i];
        table_add(table, "%s\t%u\t%s\t%.2f", variant->resource, variant->value,
                  GROUPED((uint64_t)sweep_report_luts(variant, results)),
                  sweep_report_speedup(variant, results));
    }
    table_print(table, stdout);
    terminal_print(stdout, "wrote %s\n", folder);
}

static void print_json(const Sweep *sweep, const json_t *results, const char *folder)
{
    json_t *variants = json_array();
    for (unsigned i = 0; i < sweep->variants->len; i++) {
        const SweepVariant *variant = sweep->variants->pdata[i];
        json_array_append_new(variants,
                              json_pack("{ss si sI sf}", "resource", variant->resource, "value",
                                        variant->value, "luts", sweep_report_luts(variant, results),
                                        "speedup", sweep_report_speedup(variant, results)));
    }
    terminal_print_json(stdout,
                        json_pack("{so so}", "folder", json_text(folder), "variants", variants));
}

static bool explore(const Options *options, const Flags *flags, char *const *words, GError **error)
{
    const char *folder = flags->output ? flags->output : "sweep";
    g_autoptr(Sweep) sweep = open_sweep(options, flags, folder, error);
    if (!sweep || flags->point)
        return sweep && print_point(sweep, flags->point, error);
    if (g_mkdir_with_parents(folder, 0777) != 0)
        return fail(error, "cannot create %s: %s", folder, g_strerror(errno));
    json_auto_t *results = results_read(folder, error);
    if (!results)
        return false;
    g_autoptr(GArray) points = sweep_open_points(sweep, results);
    if (flags->commands)
        return print_commands(points, words, error);
    bool is_done = measure_all(sweep, points, folder, results, error) &&
                   sweep_report_write(sweep, results, folder, error);
    terminal_progress_clear();
    if (is_done && options->json)
        print_json(sweep, results, folder);
    else if (is_done && !options->quiet)
        print_summary(sweep, results, folder);
    return is_done;
}

int command_explore(int argc, char **argv)
{
    g_auto(GStrv) words = g_strdupv(argv);
    g_auto(Options) options = {0};
    Flags flags = {0};
    g_autoptr(GError) error = NULL;
    if (!parse(&options, &flags, argc, argv))
        return EXIT_USAGE;
    if (flags.commands && (flags.point || options.json))
        return options_misuse(words[0], "give --commands or %s, not both",
                              flags.point ? "--point" : "--json");
    return explore(&options, &flags, words, &error) ? 0 : terminal_error(EXIT_REFUSED, error);
}
