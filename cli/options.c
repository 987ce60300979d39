#include "cli/options.h"

#include "cli/commands.h"
#include "cli/help.h"
#include "cli/interrupt.h"
#include "cli/terminal.h"
#include "common/array.h"
#include "common/platform.h"
#include "common/spelling.h"

#include <inttypes.h>

int options_misuse(const char *command, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *complaint = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    terminal_complain("%s; see `binhls %s --help`", complaint, command);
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

bool options_size(const char *option, const char *text, uint32_t least, uint32_t most,
                  uint32_t *bytes, GError **error)
{
    uint64_t size = *bytes;
    if (text && !(platform_parse_size(text, &size) && size >= least && size <= most))
        return fail(error, "%s takes a size from %u to %s bytes, such as 8192 or 8K, not `%s`",
                    option, least, GROUPED(most), text);
    *bytes = (uint32_t)size;
    return true;
}

bool options_choice(const char *option, const char *text, const char *const *names, unsigned *index,
                    GError **error)
{
    if (!text)
        return true;
    g_autoptr(GString) offer = g_string_new(NULL);
    for (unsigned i = 0; names[i]; i++) {
        if (g_ascii_strcasecmp(text, names[i]) == 0) {
            *index = i;
            return true;
        }
        g_string_append_printf(offer, "%s%s", i == 0 ? "" : names[i + 1] ? ", " : " or ", names[i]);
    }
    return fail(error, "%s takes %s, not `%s`", option, offer->str, text);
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

static void add_entries(GArray *all, const GOptionEntry *entries)
{
    for (; entries && entries->long_name; entries++)
        g_array_append_vals(all, entries, 1);
}

/* Returns GOptionEntries, with a zeroed one after the last. Values are taken as file names, which
 * GLib passes on as they are in any locale. */
static GArray *list_entries(Options *options, const Syntax *syntax, char **max_cycles,
                            gboolean *help)
{
    const GOptionEntry platform_entries[] = {
        {"platform", 0, 0, G_OPTION_ARG_FILENAME, &options->platform, "The machine", "NAME|FILE"},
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
        G_OPTION_ENTRY_NULL,
    };
    const GOptionEntry json_entries[] = {
        {"json", 0, 0, G_OPTION_ARG_NONE, &options->json, "Print JSON in place of the report",
         NULL},
        G_OPTION_ENTRY_NULL,
    };
    const GOptionEntry common_entries[] = {
        {"quiet", 'q', 0, G_OPTION_ARG_NONE, &options->quiet, "Print no progress and no summary",
         NULL},
        {"help", 'h', 0, G_OPTION_ARG_NONE, help, "Print this help", NULL},
        G_OPTION_ENTRY_NULL,
    };
    GArray *all = g_array_new(TRUE, TRUE, sizeof(GOptionEntry));
    add_entries(all, syntax->entries);
    add_entries(all, syntax->groups & OPTIONS_OUTPUT ? output_entries : NULL);
    add_entries(all, syntax->groups & OPTIONS_PLATFORM ? platform_entries : NULL);
    add_entries(all, syntax->groups & OPTIONS_RUN ? run_entries : NULL);
    add_entries(all, syntax->groups & OPTIONS_JSON ? json_entries : NULL);
    add_entries(all, common_entries);
    return all;
}

/* GLib names the word that it does not know only in its message, where it comes last. */
static bool refuse_option(const GArray *entries, const GError *misuse, GError **error)
{
    const char *word = strstr(misuse->message, " -");
    if (misuse->code != G_OPTION_ERROR_UNKNOWN_OPTION || !word)
        return fail(error, "%s", misuse->message);
    g_autofree char *option = g_strndup(word + 1, strcspn(word + 1, "="));
    Guess guess = guess_begin(option + strspn(option, "-"));
    FOR_EACH (GOptionEntry, entry, entries)
        guess_offer(&guess, entry->long_name, strlen(entry->long_name));
    if (guess.nearest && strlen(option) > strlen("-x"))
        return fail(error, "there is no option `%s` (did you mean `--%s`?)", option, guess.nearest);
    return fail(error, "there is no option `%s`", option);
}

static void adopt_values(Options *options, const GArray *entries)
{
    FOR_EACH (GOptionEntry, entry, entries) {
        if (entry->arg == G_OPTION_ARG_NONE)
            continue;
        char **list = entry->arg == G_OPTION_ARG_FILENAME_ARRAY ? *(char ***)entry->arg_data : NULL;
        for (; list && *list; list++)
            g_ptr_array_add(options->values, *list);
        g_ptr_array_add(options->values, *(void **)entry->arg_data);
    }
}

static bool parse(Options *options, const Syntax *syntax, int argc, char **argv, GError **error)
{
    int ours = 1;
    while (ours < argc && !g_str_equal(argv[ours], "--"))
        ours++;
    options->arguments = g_strdupv(argv + MIN(ours + 1, argc));
    options->values = g_ptr_array_new_with_free_func(g_free);

    char *max_cycles = NULL;
    gboolean help = FALSE;
    g_autoptr(GArray) entries = list_entries(options, syntax, &max_cycles, &help);
    g_autoptr(GOptionContext) context = g_option_context_new(NULL);
    g_option_context_set_help_enabled(context, FALSE);
    g_option_context_add_main_entries(context, AT(entries, GOptionEntry, 0), NULL);
    g_autoptr(GError) misuse = NULL;
    if (!g_option_context_parse(context, &ours, &argv, &misuse))
        return refuse_option(entries, misuse, error);
    adopt_values(options, entries);
    if (help) {
        help_print_command(command_named(argv[0]), syntax, AT(entries, GOptionEntry, 0));
        exit(terminal_flush() ? 0 : EXIT_REFUSED);
    }
    int operands = syntax->operand ? 1 : 0;
    if (ours - 1 < operands)
        return fail(error, "%s is missing", syntax->operand);
    bool runs = syntax->groups & OPTIONS_RUN;
    if (ours - 1 > operands && !(syntax->groups & OPTIONS_MANY))
        return fail(error, "`%s` is one operand too many%s", argv[1 + operands],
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
    g_autoptr(GError) error = NULL;
    if (!parse(options, syntax, argc, argv, &error)) {
        options_misuse(argv[0], "%s", error->message);
        return false;
    }
    if (options->quiet)
        terminal_progress_disable();
    /* Until the command has something better to say. */
    terminal_progress("binhls %s: working", argv[0]);
    return true;
}

void options_clear(Options *options)
{
    g_strfreev(options->programs);
    g_strfreev(options->arguments);
    g_clear_pointer(&options->values, g_ptr_array_unref);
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
        .before_output = terminal_make_way,
    };
}
