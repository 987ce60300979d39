/* binhls loops: lists the loops of a program, as tables or as JSON. */
#include "flow/loops/loops.h"

#include "cli/commands.h"
#include "cli/interrupt.h"
#include "cli/options.h"
#include "cli/table.h"
#include "common/array.h"

/* The tables leave out what is too cold to matter. The JSON holds everything. */
#define LEAST_PERCENT 0.1

static const char *or_dash(const char *text)
{
    return text ? text : "-";
}

static const char *verdict(const LoopRow *row)
{
    return row->refusal ? row->refusal : "translatable";
}

static double mean_trips(const Spending *spent)
{
    return (double)spent->iterations / (double)MAX(spent->entries, 1);
}

static void print_loops(const LoopReport *report, bool is_quiet)
{
    g_autoptr(Table) table = table_new("address\tfunction\tsource\t>depth\t>instructions\tverdict");
    unsigned translatable = 0;
    FOR_EACH (LoopRow, row, report->loops) {
        table_add(table, "0x%x\t%s\t%s\t%u\t%u\t%s", address_of_bytes(row->loop->header),
                  or_dash(row->name), or_dash(row->source), row->depth,
                  row->loop->instructions->len, verdict(row));
        translatable += !row->refusal;
    }
    table_print(table, stdout);
    if (is_quiet)
        return;
    fflush(stdout);
    terminal_print(stderr, "%s of %s %s translatable; --profile ranks them by cycles\n",
                   GROUPED(translatable), COUNTED(report->loops->len, "loop"),
                   translatable == 1 || report->loops->len == 1 ? "is" : "are");
}

static unsigned print_hot_loops(const LoopReport *report)
{
    g_autoptr(Table) table = table_new("address\tfunction\tsource\t>depth\t>instructions\t>cycles\t"
                                       ">share\t>entries\t>trips\tverdict");
    unsigned shown = 0;
    FOR_EACH (LoopRow, row, report->loops) {
        double share = percent(row->spent.cycles, report->cycles);
        if (share < LEAST_PERCENT)
            break;
        table_add(table, "0x%x\t%s\t%s\t%u\t%u\t%s\t%.1f%%\t%s\t%.1f\t%s",
                  address_of_bytes(row->loop->header), or_dash(row->name), or_dash(row->source),
                  row->depth, row->loop->instructions->len, GROUPED(row->spent.cycles), share,
                  GROUPED(row->spent.entries), mean_trips(&row->spent), verdict(row));
        shown++;
    }
    table_print(table, stdout);
    return shown;
}

static void print_hot_functions(const LoopReport *report)
{
    g_autoptr(Table) table =
        table_new("address\tfunction\t>loops\t>own cycles\t>share\t>with callees\t>calls");
    FOR_EACH (FunctionRow, row, report->functions) {
        double share = percent(row->spent.own_cycles, report->cycles);
        if (share < LEAST_PERCENT)
            break;
        table_add(table, "0x%x\t%s\t%u\t%s\t%.1f%%\t%s\t%s", address_of_bytes(row->function->entry),
                  or_dash(row->name), row->function->loops->len, GROUPED(row->spent.own_cycles),
                  share, GROUPED(row->spent.cycles), GROUPED(row->spent.entries));
    }
    table_print(table, stdout);
}

static void print_profile(const LoopReport *report, bool is_quiet)
{
    unsigned shown = print_hot_loops(report);
    putchar('\n');
    print_hot_functions(report);
    if (is_quiet)
        return;
    fflush(stdout);
    terminal_print(stderr, "%s; %s of %s took at least %.1f%%, and --json lists all\n",
                   COUNTED(report->cycles, "cycle"), GROUPED(shown),
                   COUNTED(report->loops->len, "loop"), LEAST_PERCENT);
}

static json_t *loop_json(const LoopReport *report, const LoopRow *row)
{
    const CodeLoop *loop = row->loop;
    json_t *object =
        json_pack("{so ss? so ss? sb so? si si si sb ss?}", "address", json_address(loop->header),
                  "name", row->name, "function", json_address(loop->function->entry), "source",
                  row->source, "thumb", address_is_thumb(loop->header), "parent",
                  loop->parent ? json_address(loop->parent->header) : NULL, "depth", row->depth,
                  "instructions", loop->instructions->len, "bytes", row->bytes, "translatable",
                  !row->refusal, "reason", row->refusal);
    if (report->is_profiled)
        json_object_update_new(object,
                               json_pack("{sI sI sI sI}", "cycles", (json_int_t)row->spent.cycles,
                                         "own_cycles", (json_int_t)row->spent.own_cycles, "entries",
                                         (json_int_t)row->spent.entries, "iterations",
                                         (json_int_t)row->spent.iterations));
    return object;
}

static json_t *function_json(const FunctionRow *row)
{
    return json_pack("{so ss? sI sI sI}", "address", json_address(row->function->entry), "name",
                     row->name, "cycles", (json_int_t)row->spent.cycles, "own_cycles",
                     (json_int_t)row->spent.own_cycles, "calls", (json_int_t)row->spent.entries);
}

static void print_json(const LoopReport *report)
{
    json_t *loops = json_array();
    json_t *root = json_pack("{so}", "loops", loops);
    FOR_EACH (LoopRow, row, report->loops)
        json_array_append_new(loops, loop_json(report, row));
    if (report->is_profiled) {
        json_t *functions = json_array();
        FOR_EACH (FunctionRow, row, report->functions)
            json_array_append_new(functions, function_json(row));
        json_object_update_new(root, json_pack("{so sI si}", "functions", functions, "cycles",
                                               (json_int_t)report->cycles, "exit_status",
                                               report->exit_status));
    }
    terminal_print_json(stdout, root);
}

static bool list_loops(const Options *options, bool profile, const char *call, GError **error)
{
    g_autoptr(Program) program =
        program_open(options->program, options->platform, options->settings, error);
    if (!program || !program_rewind(program, program->bundle, STEP_TRANSLATE, error))
        return false;
    MachineOptions run = options_for_machine(options, program->name);
    run.call = call;
    if (profile)
        interrupt_catch();
    g_autoptr(LoopReport) report = loops_report(program, profile ? &run : NULL, error);
    terminal_progress_clear();
    if (!report)
        return false;
    if (options->json)
        print_json(report);
    else if (profile)
        print_profile(report, options->quiet);
    else
        print_loops(report, options->quiet);
    /* Last, or a long table would hide that the run went wrong. */
    fflush(stdout);
    terminal_print_lines(stderr, report->warnings);
    /* binhls is about to end, and freeing a large program's code would take a tenth of its time. */
    report->code = NULL;
    return true;
}

int command_loops(int argc, char **argv)
{
    gboolean profile = false;
    char *call = NULL;
    const GOptionEntry entries[] = {
        {"profile", 0, 0, G_OPTION_ARG_NONE, &profile,
         "Run the program, and rank its loops and functions by cycles", NULL},
        {"call", 0, 0, G_OPTION_ARG_FILENAME, &call,
         "Profile only this function, with ARGS as its integer arguments", "SYMBOL"},
        G_OPTION_ENTRY_NULL,
    };
    const Syntax syntax = {"PROGRAM", "Lists every loop, and says which can be translated.",
                           OPTIONS_PLATFORM | OPTIONS_RUN | OPTIONS_JSON, entries};
    g_auto(Options) options = {0};
    if (!options_parse(&options, &syntax, argc, argv))
        return EXIT_USAGE;
    if (!profile && (call || options.max_cycles || options.arguments[0]))
        return options_misuse(argv[0], "ARGS, --call and --max-cycles need --profile");

    g_autoptr(GError) error = NULL;
    if (!list_loops(&options, profile, call, &error))
        return terminal_error(EXIT_REFUSED, error);
    return interrupt_is_pending ? 128 + SIGINT : 0;
}
