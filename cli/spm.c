/* binhls spm: a program that runs from a scratchpad. */
#include "flow/spm/spm.h"
#include "cli/chain.h"
#include "cli/commands.h"
#include "cli/spm_summary.h"
#include "cli/terminal.h"
#include "flow/spm/record.h"

typedef struct {
    char *size, *mode, *buffer, *place;
    char **trainings;
    gboolean code_only, keep_cache, page_all;
} Flags;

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
    bool is_read = options_size(option, text, SPM_GRANULE_BYTES, SPM_MAX_BYTES, bytes, error);
    *bytes &= -SPM_GRANULE_BYTES;
    return is_read;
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
    const char *modes[SPM_MODE_MMU + 2] = {NULL};
    for (SpmMode mode = 0; mode <= SPM_MODE_MMU; mode++)
        modes[mode] = spm_mode_name(mode);
    request->mode = SPM_MODE_PAGED;
    if (!options_choice("--mode", flags->mode, modes, &request->mode, error))
        return false;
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
    Flags flags = {0};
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

    request.compares = !chain->is_quiet || chain->prints_json;
    g_auto(SpmOutcome) outcome = {0};
    bool done = (!size || set_size(platform, size, &error)) &&
                spm_program(chain->program, &request, &outcome, &error);
    terminal_progress_clear();
    if (!done)
        return chain_fail(chain, error);
    terminal_print_lines(chain->warnings, outcome.warnings);
    if (request.compares) {
        spm_summary_print(&outcome, platform, chain->report);
        chain_result(chain, spm_summary_json(&outcome, platform));
    }
    note_plan(chain, &flags);
    return chain_finish(chain, g_steal_pointer(&outcome.bundle));
}

int command_spm(int argc, char **argv)
{
    return chain_command(STEP_SPM, argc, argv);
}
