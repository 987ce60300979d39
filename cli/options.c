#include "cli/options.h"

#include "cli/commands.h"
#include "cli/interrupt.h"
#include "cli/terminal.h"

#include <inttypes.h>

int options_misuse(const char *command, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *complaint = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    terminal_print(stderr, "binhls: %s; see `binhls %s --help`\n", complaint, command);
    return EXIT_USAGE;
}

bool options_number(const char *option, const char *text, uint64_t least, uint64_t most,
                    uint64_t *number, GError **error)
{
    if (!text)
        return true;
    bool is_hexadecimal = g_ascii_strncasecmp(text, "0x", 2) == 0;
    return g_ascii_string_to_unsigned(is_hexadecimal ? text + 2 : text, is_hexadecimal ? 16 : 10,
                                      least, most, number, NULL) ||
           fail(error, "%s takes a whole number from %" PRIu64 " to %" PRIu64 ", not `%s`", option,
                least, most, text);
}

bool options_place(const char *option, const char *text, RewritePlace *place, GError **error)
{
    uint64_t address = 0;
    if (!options_number(option, text, 0, UINT32_MAX, &address, error))
        return false;
    *place = (RewritePlace){text != NULL, (uint32_t)address};
    return true;
}

/* A count is no size, so its suffixes are powers of ten. */
static const char *zeros_for(const char *suffix)
{
    static const char *const suffixes[][2] = {{"k", "000"}, {"m", "000000"}, {"g", "000000000"}};
    for (size_t i = 0; i < G_N_ELEMENTS(suffixes); i++)
        if (g_ascii_strcasecmp(suffix, suffixes[i][0]) == 0)
            return suffixes[i][1];
    return NULL;
}

static bool read_count(const char *option, const char *text, uint64_t *count, GError **error)
{
    if (!text)
        return true;
    int digits = (int)strspn(text, "0123456789");
    const char *zeros = zeros_for(text + digits);
    g_autofree char *plain = zeros ? g_strdup_printf("%.*s%s", digits, text, zeros) : NULL;
    return options_number(option, plain ? plain : text, 1, INT64_MAX, count, NULL) ||
           fail(error, "%s takes a whole number from 1 to %s, such as 2500, 300k or 20M, not `%s`",
                option, GROUPED(INT64_MAX), text);
}

/* Values are taken as file names, which GLib passes on as they are in any locale. */
static GOptionContext *new_context(Options *options, const Syntax *syntax, char **max_cycles)
{
    const GOptionEntry platform_entries[] = {
        {"platform", 0, 0, G_OPTION_ARG_FILENAME, &options->platform,
         "The machine: a built-in platform or a platform file", "NAME|FILE"},
        {"set", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &options->settings,
         "Change one value of the platform", "SECTION.KEY=VALUE"},
        G_OPTION_ENTRY_NULL,
    };
    const GOptionEntry run_entries[] = {
        {"dir", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &options->folders,
         "Let the program reach this folder too", "FOLDER"},
        {"sysroot", 0, 0, G_OPTION_ARG_FILENAME, &options->sysroot,
         "Where the program's loader and shared libraries are", "FOLDER"},
        {"max-cycles", 0, 0, G_OPTION_ARG_FILENAME, max_cycles,
         "Stop the program after this many cycles, such as 2500 or 20M", "N"},
        G_OPTION_ENTRY_NULL,
    };
    const GOptionEntry output_entries[] = {
        {"output", 'o', 0, G_OPTION_ARG_FILENAME, &options->output, "The folder to write",
         "BUNDLE"},
        {"quiet", 'q', 0, G_OPTION_ARG_NONE, &options->quiet, "Print no report", NULL},
        G_OPTION_ENTRY_NULL,
    };
    g_autofree char *operands =
        g_strconcat(syntax->operand, syntax->groups & OPTIONS_RUN ? " [-- ARGS]" : "", NULL);
    GOptionContext *context = g_option_context_new(operands);
    g_option_context_set_summary(context, syntax->summary);
    if (syntax->entries)
        g_option_context_add_main_entries(context, syntax->entries, NULL);
    if (syntax->groups & OPTIONS_OUTPUT)
        g_option_context_add_main_entries(context, output_entries, NULL);
    if (syntax->groups & OPTIONS_PLATFORM)
        g_option_context_add_main_entries(context, platform_entries, NULL);
    if (syntax->groups & OPTIONS_RUN)
        g_option_context_add_main_entries(context, run_entries, NULL);
    return context;
}

static bool parse(Options *options, const Syntax *syntax, int argc, char **argv, GError **error)
{
    int ours = 1;
    while (ours < argc && !g_str_equal(argv[ours], "--"))
        ours++;
    options->arguments = g_strdupv(argv + MIN(ours + 1, argc));

    g_autofree char *max_cycles = NULL;
    g_autoptr(GOptionContext) context = new_context(options, syntax, &max_cycles);
    if (!g_option_context_parse(context, &ours, &argv, error))
        return false;
    if (ours < 2)
        return fail(error, "%s is missing", syntax->operand);
    bool runs = syntax->groups & OPTIONS_RUN;
    if (ours > 2 && !(syntax->groups & OPTIONS_MANY))
        return fail(error, "`%s` is one operand too many%s", argv[2],
                    runs ? " (the program's own arguments go after --)" : "");
    if (!runs && options->arguments[0])
        return fail(error, "this command runs no program, so it takes nothing after --");
    options->programs = g_new0(char *, ours);
    for (int i = 1; i < ours; i++)
        options->programs[i - 1] = g_strdup(argv[i]);
    options->program = options->programs[0];
    return read_count("--max-cycles", max_cycles, &options->max_cycles, error);
}

bool options_parse(Options *options, const Syntax *syntax, int argc, char **argv)
{
    g_autofree char *name = g_strconcat("binhls ", argv[0], NULL);
    g_set_prgname(name);
    g_autoptr(GError) error = NULL;
    if (parse(options, syntax, argc, argv, &error))
        return true;
    options_misuse(argv[0], "%s", error->message);
    return false;
}

void options_clear(Options *options)
{
    g_strfreev(options->programs);
    g_free(options->platform);
    g_strfreev(options->settings);
    g_strfreev(options->folders);
    g_free(options->sysroot);
    g_strfreev(options->arguments);
    g_free(options->output);
}

static void show_cycles(G_GNUC_UNUSED void *data, uint64_t cycles)
{
    terminal_progress("simulating: %s cycles", GROUPED(cycles));
}

MachineOptions options_for_machine(const Options *options, const char *name)
{
    return (MachineOptions){
        .name = name,
        .arguments = options->arguments,
        .folders = options->folders,
        .sysroot = options->sysroot,
        .max_cycles = options->max_cycles,
        .interrupt = &interrupt_is_pending,
        .progress = show_cycles,
    };
}
