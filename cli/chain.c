#include "cli/chain.h"

#include "cli/commands.h"
#include "cli/terminal.h"

#include <inttypes.h>
#include <unistd.h>

static StepCommand *const step_commands[STEP_COUNT] = {
    [STEP_HEAP] = step_heap,
    [STEP_TRANSLATE] = step_translate,
    [STEP_SPM] = step_spm,
};

static bool open_program(Chain *chain, const Options *options, GError **error)
{
    chain->reachable = g_strdupv(options->folders);
    chain->sysroot = g_strdup(options->sysroot);
    chain->is_quiet = options->quiet;
    chain->prints_json = options->json;
    chain->program = program_open(options->program, options->platform, options->settings, error);
    chain->folder =
        options->output ? g_strdup(options->output) : bundle_default_folder(options->program);
    if (!chain->program || !bundle_check_destination(chain->folder, error))
        return false;
    const Bundle *bundle = chain->program->bundle;
    for (ChainStep later = chain->step + 1; bundle && later < STEP_COUNT; later++) {
        g_auto(GStrv) plan = NULL;
        if (steps_include(bundle, later) && !(plan = steps_plan(bundle, later, error)))
            return false;
    }
    return true;
}

bool chain_begin(Chain *chain, const Options *options, GError **error)
{
    bool is_first = chain->step == chain->first;
    if (is_first && !open_program(chain, options, error))
        return false;
    /* A plan comes from a file, and so has no say in what the program may reach. */
    chain->run = options_for_machine(options, chain->program->name);
    chain->run.folders = chain->reachable;
    chain->run.sysroot = chain->sysroot;
    chain->run.recording = chain->recording;
    if (!is_first)
        terminal_print(chain->report, "%s, again:\n", step_name(chain->step));
    return program_rewind(chain->program, is_first ? chain->program->bundle : chain->bundle,
                          chain->step, error);
}

void chain_plan(Chain *chain, const char *option, const char *value)
{
    if (value)
        g_strv_builder_add_many(chain->plan, option, value, NULL);
}

void chain_plan_flag(Chain *chain, const char *option, bool is_on)
{
    if (is_on)
        g_strv_builder_add(chain->plan, option);
}

void chain_result(Chain *chain, json_t *object)
{
    json_object_set_new(chain->results, step_name(chain->step), object);
}

int chain_finish(Chain *chain, Bundle *bundle)
{
    g_autofree char *limit = g_strdup_printf("%" PRIu64, chain->run.max_cycles);
    chain_plan(chain, "--max-cycles", chain->run.max_cycles ? limit : NULL);
    chain_plan_flag(chain, "--", chain->run.arguments[0]);
    g_strv_builder_addv(chain->plan, (const char **)chain->run.arguments);
    g_auto(GStrv) words = g_strv_builder_end(chain->plan);
    steps_set_plan(bundle, chain->step, words);
    g_clear_pointer(&chain->bundle, bundle_free);
    chain->bundle = bundle;
    return 0;
}

int chain_fail(const Chain *chain, GError *error)
{
    if (chain->step != chain->first)
        g_prefix_error(&error,
                       "`%s` has to be done again after `%s`, and failed: ", step_name(chain->step),
                       step_name(chain->first));
    return terminal_error(EXIT_REFUSED, error);
}

static int redo(Chain *chain)
{
    g_autoptr(GError) error = NULL;
    g_auto(GStrv) plan = steps_plan(chain->program->bundle, chain->step, &error);
    if (error)
        return chain_fail(chain, error);
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add_many(builder, step_name(chain->step), "PROGRAM", NULL);
    g_strv_builder_addv(builder, (const char **)plan);
    g_auto(GStrv) line = g_strv_builder_end(builder);
    /* The parser reorders the words that it is given. */
    unsigned count = g_strv_length(line);
    g_autofree char **argv = g_memdup2((void *)line, (count + 1) * sizeof *line);
    return step_commands[chain->step](chain, (int)count, argv);
}

static int run_steps(Chain *chain, int argc, char **argv)
{
    int status = step_commands[chain->step](chain, argc, argv);
    while (status == 0 && chain->program->bundle && ++chain->step < STEP_COUNT)
        if (steps_include(chain->program->bundle, chain->step))
            status = redo(chain);
    g_autoptr(GError) error = NULL;
    if (status == 0 && !bundle_write(chain->bundle, chain->folder, &error))
        return terminal_error(EXIT_REFUSED, error);
    return status;
}

static void print_outcome(const Chain *chain, const char *report)
{
    if (chain->prints_json) {
        json_t *root = json_pack("{so}", "folder", json_text(chain->folder));
        json_object_update(root, chain->results);
        terminal_print_json(stdout, root);
    } else if (!chain->is_quiet) {
        terminal_print(stdout, "%swrote %s\n", report, chain->folder);
    }
}

int chain_command(ChainStep step, int argc, char **argv)
{
    g_autofree char *report = NULL;
    g_autofree char *warnings = NULL;
    size_t sizes[2];
    Chain chain = {.report = open_memstream(&report, &sizes[0]),
                   .warnings = open_memstream(&warnings, &sizes[1]),
                   .results = json_object(),
                   .step = step,
                   .first = step,
                   .recording = recording_new(STDIN_FILENO),
                   .plan = g_strv_builder_new()};
    int status = run_steps(&chain, argc, argv);
    fclose(chain.report);
    fclose(chain.warnings);
    if (status == 0) {
        terminal_print(stderr, "%s", warnings);
        print_outcome(&chain, report);
    }
    json_decref(chain.results);
    g_clear_pointer(&chain.bundle, bundle_free);
    g_clear_pointer(&chain.program, program_free);
    g_strv_builder_unref(chain.plan);
    recording_free(chain.recording);
    g_strfreev(chain.reachable);
    g_free(chain.sysroot);
    g_free(chain.folder);
    return status;
}
