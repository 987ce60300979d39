/* binhls heap: an allocator made for the program. */
#include "flow/heap/heap.h"
#include "cli/chain.h"
#include "cli/commands.h"
#include "cli/heap_summary.h"
#include "cli/terminal.h"

#define MOST_BYTES (2U << 30)

typedef enum {
    /* These steer the search. */
    FLAG_SEED,
    FLAG_POPULATION,
    FLAG_GENERATIONS,
    FLAG_CROSSOVER,
    FLAG_MUTATION,
    FLAG_WEIGHTS,
    FLAG_MAX_ACCESSES,
    FLAG_MAX_MEMORY,
    FLAG_MAX_ENERGY,
    FLAG_GRAMMAR,
    /* These do not. */
    FLAG_ALLOCATOR,
    FLAG_MEMORY,
    FLAG_PLACE,
    FLAG_PLACE_DATA,
    FLAG_COUNT,
} Flag;

static const struct {
    const char *option, *value, *help;
} flag_table[FLAG_COUNT] = {
    {"--seed", "N", "Start the search from another seed than 1"},
    {"--population", "N", "Individuals in each generation; by default 60"},
    {"--generations", "N", "Generations to evolve; by default 100"},
    {"--crossover", "P", "The probability of a crossover for each child; by default 0.8"},
    {"--mutation", "P", "The probability of a mutation for each codon; by default 0.02"},
    {"--weights", "A,M,E", "The weights of accesses, memory and energy; by default 2,1,1"},
    {"--max-accesses", "N", "A limit on the allocator's accesses in this run"},
    {"--max-memory", "BYTES",
     "A limit on its peak; by default that of the program's own allocator"},
    {"--max-energy", "NJ", "A limit on its energy, in nanojoules"},
    {"--grammar", "FILE", "Search the allocators of this BNF grammar"},
    {"--allocator", "LAYERS", "Do not search, but build this one, such as kingsley or tlsf"},
    {"--memory", "BYTES",
     "What the heap may take on any input; by default 1G on Linux, else the free RAM"},
    {"--place", "ADDRESS", "Bare metal: where the added code goes"},
    {"--place-data", "ADDRESS", "Bare metal: where its data goes"},
};

typedef struct {
    char *values[FLAG_COUNT];
    char **symbols;
} Flags;

static bool parse(Options *options, Flags *flags, int argc, char **argv)
{
    GOptionEntry entries[FLAG_COUNT + 2] = {
        [FLAG_COUNT] = {"symbol", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, (void *)&flags->symbols,
                        "Where a stripped program has one of the allocator's functions",
                        "NAME=ADDRESS"}};
    for (Flag flag = 0; flag < FLAG_COUNT; flag++)
        entries[flag] = (GOptionEntry){.long_name = flag_table[flag].option + strlen("--"),
                                       .arg = G_OPTION_ARG_FILENAME,
                                       .arg_data = (void *)&flags->values[flag],
                                       .description = flag_table[flag].help,
                                       .arg_description = flag_table[flag].value};
    Syntax syntax = {"PROGRAM",
                     "Evolves an allocator for the program, patches it in, and writes a bundle.",
                     OPTIONS_STEP, entries};
    return options_parse(options, &syntax, argc, argv);
}

/* This and the next readers leave a value that is not given as it is. */
static bool read_whole(const Flags *flags, Flag flag, uint64_t least, uint64_t most,
                       unsigned *number, GError **error)
{
    uint64_t value = *number;
    bool is_read =
        options_number(flag_table[flag].option, flags->values[flag], least, most, &value, error);
    *number = (unsigned)value;
    return is_read;
}

static bool parse_real(const char *text, double most, double *number)
{
    char *end;
    *number = g_ascii_strtod(text, &end);
    return end != text && !*end && *number >= 0 && *number <= most;
}

static bool read_probability(const Flags *flags, Flag flag, double *number, GError **error)
{
    const char *text = flags->values[flag];
    return !text || parse_real(text, 1, number) ||
           fail(error, "%s takes a probability from 0 to 1, not `%s`", flag_table[flag].option,
                text);
}

static bool read_limit(const Flags *flags, Flag flag, double *number, GError **error)
{
    const char *text = flags->values[flag];
    return !text || (parse_real(text, G_MAXDOUBLE, number) && *number >= 1) ||
           fail(error, "%s takes a number from 1 up, such as 250000, not `%s`",
                flag_table[flag].option, text);
}

static bool read_weights(const char *text, double weights[COST_KINDS], GError **error)
{
    g_auto(GStrv) parts = g_strsplit(text ? text : "2,1,1", ",", -1);
    bool is_read = g_strv_length(parts) == COST_KINDS;
    double sum = 0;
    for (CostKind kind = 0; is_read && kind < COST_KINDS; kind++) {
        is_read = parse_real(g_strstrip(parts[kind]), 1e9, &weights[kind]);
        sum += weights[kind];
    }
    return (is_read && sum > 0) ||
           fail(error, "--weights takes three numbers that are not all 0, such as 1,2,1, not `%s`",
                text);
}

static bool apply_flags(const Flags *flags, HeapOptions *options, GError **error)
{
    char *const *values = flags->values;
    for (Flag flag = 0; values[FLAG_ALLOCATOR] && flag < FLAG_ALLOCATOR; flag++)
        if (values[flag])
            return fail(error, "--allocator leaves no search for %s to steer",
                        flag_table[flag].option);
    *options = (HeapOptions){.symbols = flags->symbols,
                             .allocator = values[FLAG_ALLOCATOR],
                             .grammar_file = values[FLAG_GRAMMAR],
                             .evolution = {1, 60, 100, 0.8, 0.02, terminal_activity}};
    Evolution *evolution = &options->evolution;
    double *limits = options->objective.limits;
    Size max_memory = 0;
    bool is_read =
        read_whole(flags, FLAG_SEED, 0, UINT32_MAX, &evolution->seed, error) &&
        read_whole(flags, FLAG_POPULATION, 2, 10000, &evolution->population, error) &&
        read_whole(flags, FLAG_GENERATIONS, 1, 10000, &evolution->generations, error) &&
        read_probability(flags, FLAG_CROSSOVER, &evolution->crossover, error) &&
        read_probability(flags, FLAG_MUTATION, &evolution->mutation, error) &&
        read_weights(values[FLAG_WEIGHTS], options->objective.weights, error) &&
        read_limit(flags, FLAG_MAX_ACCESSES, &limits[COST_ACCESSES], error) &&
        read_limit(flags, FLAG_MAX_ENERGY, &limits[COST_ENERGY], error) &&
        options_size("--max-memory", values[FLAG_MAX_MEMORY], 1, MOST_BYTES, &max_memory, error) &&
        options_size("--memory", values[FLAG_MEMORY], 1, MOST_BYTES, &options->memory_bytes,
                     error) &&
        options_place("--place", values[FLAG_PLACE], &options->code_place, error) &&
        options_place("--place-data", values[FLAG_PLACE_DATA], &options->data_place, error);
    limits[COST_MEMORY] = max_memory;
    return is_read;
}

int step_heap(Chain *chain, int argc, char **argv)
{
    g_auto(Options) options = {0};
    Flags flags = {0};
    g_autoptr(GError) error = NULL;
    HeapOptions request;
    if (!parse(&options, &flags, argc, argv))
        return EXIT_USAGE;
    if (!apply_flags(&flags, &request, &error))
        return options_misuse(argv[0], "%s", error->message);

    request.run = &chain->run;
    g_auto(HeapOutcome) outcome = {0};
    if (!chain_begin(chain, &options, &error) ||
        !heap_program(chain->program, &request, &outcome, &error))
        return chain_fail(chain, error);
    terminal_print_lines(chain->warnings, outcome.warnings);
    heap_summary_print(&outcome, chain->report);
    chain_result(chain, heap_summary_json(&outcome));
    /* The bundle has the grammar itself. */
    for (Flag flag = 0; flag < FLAG_COUNT; flag++)
        chain_plan(chain, flag_table[flag].option,
                   flag == FLAG_GRAMMAR && flags.values[flag] ? "grammar.bnf" : flags.values[flag]);
    for (char **symbol = flags.symbols; symbol && *symbol; symbol++)
        chain_plan(chain, "--symbol", *symbol);
    return chain_finish(chain, g_steal_pointer(&outcome.bundle));
}

int command_heap(int argc, char **argv)
{
    return chain_command(STEP_HEAP, argc, argv);
}
