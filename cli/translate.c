/* binhls translate: circuits for some regions, the patched program, and a report of both. */
#include "flow/translate.h"
#include "cli/commands.h"
#include "cli/options.h"
#include "cli/terminal.h"
#include "netlists/board.h"

#include <string.h>
#include <unistd.h>

enum { CANDIDATES_SHOWN = 5 };

typedef struct {
    char **regions, **excluded;
    char *regions_file, *target, *hints, *board, *output, *call, *place, *place_data;
    gboolean automatic, profile, ordered, always_offload, quiet;
} Flags;

static void flags_clear(Flags *flags)
{
    g_strfreev(flags->regions);
    g_strfreev(flags->excluded);
    g_free(flags->regions_file);
    g_free(flags->target);
    g_free(flags->hints);
    g_free(flags->board);
    g_free(flags->output);
    g_free(flags->call);
    g_free(flags->place);
    g_free(flags->place_data);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Flags, flags_clear)

static bool parse(Options *options, Flags *flags, int argc, char **argv)
{
    const GOptionEntry entries[] = {
        {"region", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &flags->regions,
         "Translate the loop at an address, symbol+offset or file.c:line, or a function's loops",
         "WHERE"},
        {"regions", 0, 0, G_OPTION_ARG_FILENAME, &flags->regions_file,
         "Read one WHERE from each line", "FILE"},
        {"auto", 0, 0, G_OPTION_ARG_NONE, &flags->automatic,
         "Profile the program, and choose the regions that pay", NULL},
        {"output", 'o', 0, G_OPTION_ARG_FILENAME, &flags->output, "The folder to write", "BUNDLE"},
        {"target", 0, 0, G_OPTION_ARG_FILENAME, &flags->target,
         "circuit, or veal for the loop accelerator", "NAME"},
        {"hints", 0, 0, G_OPTION_ARG_FILENAME, &flags->hints,
         "For veal: static, or none or height to leave more to the ARM", "KIND"},
        {"board", 0, 0, G_OPTION_ARG_FILENAME, &flags->board,
         "With --auto: choose what fits this board", "NAME"},
        {"profile", 0, 0, G_OPTION_ARG_NONE, &flags->profile,
         "Let a run shape the named regions, as ARGS and --call also do", NULL},
        {"call", 0, 0, G_OPTION_ARG_FILENAME, &flags->call,
         "Profile only this function, with ARGS as its integer arguments", "SYMBOL"},
        {"exclude", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &flags->excluded,
         "Keep a function or a loop on the CPU, and unpatched", "WHERE"},
        {"place", 0, 0, G_OPTION_ARG_FILENAME, &flags->place,
         "Bare metal: where the added code goes", "ADDRESS"},
        {"place-data", 0, 0, G_OPTION_ARG_FILENAME, &flags->place_data,
         "Bare metal: where its data goes", "ADDRESS"},
        {"ordered", 0, 0, G_OPTION_ARG_NONE, &flags->ordered,
         "Keep every token edge on, as a baseline", NULL},
        {"always-offload", 0, 0, G_OPTION_ARG_NONE, &flags->always_offload,
         "For testing: offload entries that are too short to pay as well", NULL},
        {"quiet", 'q', 0, G_OPTION_ARG_NONE, &flags->quiet, "Print no report", NULL},
        G_OPTION_ENTRY_NULL,
    };
    Syntax syntax = {"PROGRAM",
                     "Turns loops into circuits, patches the program, and writes a bundle.",
                     OPTIONS_PLATFORM | OPTIONS_RUN, entries};
    return options_parse(options, &syntax, argc, argv);
}

static bool read_place(const char *option, const char *text, RewritePlace *place, GError **error)
{
    uint64_t address = 0;
    if (!options_number(option, text, 0, UINT32_MAX, &address, error))
        return false;
    *place = (RewritePlace){text != NULL, (uint32_t)address};
    return true;
}

static bool read_hints(const char *text, TranslateOptions *options, GError **error)
{
    static const char *const names[] = {
        [VEAL_HINTS_NONE] = "none", [VEAL_HINTS_HEIGHT] = "height", [VEAL_HINTS_STATIC] = "static"};
    if (text && options->target != HARDWARE_VEAL)
        return fail(error, "--hints needs --target veal");
    for (options->hints = 0; options->hints < G_N_ELEMENTS(names); options->hints++)
        if (strcmp(names[options->hints], text ? text : "static") == 0)
            return true;
    return fail(error, "there are no hints '%s'; take static, height or none", text);
}

static void show_progress(const char *text)
{
    terminal_progress("%s", text);
}

static bool apply_flags(const Flags *flags, TranslateOptions *options, GError **error)
{
    if ((flags->regions || flags->regions_file) == flags->automatic)
        return fail(
            error,
            "give either --region or --regions, or else --auto; `binhls loops` lists the loops");
    if (flags->board && !flags->automatic)
        return fail(
            error,
            "--board only guides --auto; `binhls synth --board` shows whether named regions fit");
    bool is_veal = g_strcmp0(flags->target, "veal") == 0;
    if (flags->target && !is_veal && strcmp(flags->target, "circuit") != 0)
        return fail(error, "there is no target '%s'; take circuit or veal", flags->target);
    *options = (TranslateOptions){.regions = flags->regions,
                                  .regions_file = flags->regions_file,
                                  .automatic = flags->automatic,
                                  .excluded = flags->excluded,
                                  .target = is_veal ? HARDWARE_VEAL : HARDWARE_CIRCUIT,
                                  .ordered = flags->ordered,
                                  .always_offload = flags->always_offload,
                                  .progress = show_progress};
    return read_hints(flags->hints, options, error) &&
           read_place("--place", flags->place, &options->placement.code, error) &&
           read_place("--place-data", flags->place_data, &options->placement.data, error);
}

static void print_region(const ManifestRegion *region, bool is_circuit)
{
    terminal_print(stdout, "region 0x%x%s%s%s%s", address_of_bytes(region->entry),
                   region->name ? " " : "", region->name ? region->name : "",
                   region->source ? " " : "", region->source ? region->source : "");
    if (is_circuit)
        terminal_print(stdout, ": %s, an estimated %s and %s", COUNTED(region->exits->len, "exit"),
                       COUNTED(region->luts, "LUT"), COUNTED(region->multipliers, "multiplier"));
    terminal_print(stdout, "\n");
    FOR_EACH (ManifestLoop, loop, region->loops)
        terminal_print(stdout, "  loop 0x%x: initiation interval %u, limited by %s; %s deep\n",
                       address_of_bytes(loop->header), loop->initiation_interval, loop->limit,
                       COUNTED(loop->depth, "step"));
    if (!is_circuit)
        return;
    FOR_EACH (ManifestCluster, cluster, region->clusters)
        terminal_print(stdout, "  cluster %s: %s\n", cluster->name, cluster->description);
    terminal_print(stdout, "  token edges:%s", region->edges->len ? "" : " none");
    FOR_EACH (ManifestEdge, edge, region->edges)
        terminal_print(stdout, " %s", edge->name);
    terminal_print(stdout, "\n");
}

static void print_left_out(const Manifest *manifest, bool is_profiled)
{
    const double noticeable = 0.001;
    unsigned shown = 0;
    FOR_EACH (ManifestCandidate, candidate, manifest->left_out) {
        if (is_profiled && (candidate->share < noticeable || shown++ == CANDIDATES_SHOWN))
            return;
        terminal_print(stdout, "left out 0x%x%s%s", address_of_bytes(candidate->address),
                       candidate->name ? " " : "", candidate->name ? candidate->name : "");
        if (is_profiled)
            terminal_print(stdout, ", %.1f%% of the cycles", 100 * candidate->share);
        terminal_print(stdout, ": %s\n", candidate->reason);
    }
}

static void print_report(const Translation *translation, const char *folder)
{
    const Manifest *manifest = translation->bundle->manifest;
    FOR_EACH (ManifestRegion, region, manifest->regions)
        print_region(region, !manifest_is_veal(manifest));
    print_left_out(manifest, translation->original_cycles);
    if (manifest->regions->len == 0)
        terminal_print(stdout, "nothing is worth moving, so the program is unchanged\n");
    else if (translation->cycles)
        terminal_print(stdout, "%s cycles before, %s after: speedup %.2fx on platform %s\n",
                       GROUPED(translation->original_cycles), GROUPED(translation->cycles),
                       (double)translation->original_cycles / (double)translation->cycles,
                       manifest->platform_name);
    terminal_print(stdout, "wrote %s\n", folder);
}

static bool find_room(const char *board_name, AreaEstimate *room, GError **error)
{
    g_autoptr(Board) board = board_load(board_name, error);
    if (board)
        *room = (AreaEstimate){board->room.luts, board->room.flip_flops, board->room.multipliers};
    return board;
}

static bool translate(const Options *options, const Flags *flags, TranslateOptions request,
                      GError **error)
{
    g_autoptr(Program) program =
        program_open(options->program, options->platform, options->settings, error);
    AreaEstimate room;
    if (!program || (flags->board && !find_room(flags->board, &room, error)))
        return false;
    request.room = flags->board ? &room : NULL;
    g_autofree char *folder =
        flags->output ? g_strdup(flags->output) : bundle_default_folder(options->program);
    MachineOptions run = options_for_machine(options, program->name);
    g_autoptr(Recording) recording = recording_new(STDIN_FILENO);
    run.call = flags->call;
    run.recording = recording;
    if (flags->automatic || flags->profile || flags->call || options->arguments[0] ||
        options->max_cycles)
        request.run = &run;

    g_auto(Translation) translation = {0};
    bool done = bundle_check_destination(folder, error) &&
                translate_program(program, &request, &translation, error) &&
                bundle_write(translation.bundle, folder, error);
    terminal_progress_clear();
    for (unsigned i = 0; done && i < translation.warnings->len; i++)
        terminal_print(stderr, "%s\n", (const char *)translation.warnings->pdata[i]);
    if (done && !flags->quiet)
        print_report(&translation, folder);
    return done;
}

int command_translate(int argc, char **argv)
{
    g_auto(Options) options = {0};
    g_auto(Flags) flags = {0};
    g_autoptr(GError) error = NULL;
    TranslateOptions request = {0};
    if (!parse(&options, &flags, argc, argv))
        return EXIT_USAGE;
    if (!apply_flags(&flags, &request, &error))
        return options_misuse(argv[0], "%s", error->message);
    return translate(&options, &flags, request, &error) ? 0 : terminal_error(EXIT_REFUSED, error);
}
