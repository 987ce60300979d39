/* binhls translate: circuits for some regions, the patched program, and a report of both. */
#include "flow/translate/translate.h"
#include "cli/chain.h"
#include "cli/commands.h"
#include "cli/terminal.h"
#include "netlists/board.h"

enum { CANDIDATES_SHOWN = 5, MAX_CLOCK_MHZ = 400 };

typedef struct {
    char **regions, **excluded;
    char *regions_file, *target, *hints, *board, *clock, *call, *place, *place_data;
    gboolean automatic, profile, ordered, always_offload, shared_fpu, shared_callees;
} Flags;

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
        {"target", 0, 0, G_OPTION_ARG_FILENAME, &flags->target,
         "Circuits, the default, or the loop accelerator", "circuit|veal"},
        {"hints", 0, 0, G_OPTION_ARG_FILENAME, &flags->hints,
         "For veal: how much is worked out beforehand; by default static", "static|height|none"},
        {"board", 0, 0, G_OPTION_ARG_FILENAME, &flags->board,
         "With --auto: choose what fits this board", "NAME"},
        {"clock", 0, 0, G_OPTION_ARG_FILENAME, &flags->clock,
         "Schedule the circuits for this rate on an ECP5; by default 50", "MHZ"},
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
        {"shared-fpu", 0, 0, G_OPTION_ARG_NONE, &flags->shared_fpu,
         "Give all regions one floating-point unit of each kind between them", NULL},
        {"shared-callees", 0, 0, G_OPTION_ARG_NONE, &flags->shared_callees,
         "Build one copy of a function that a region calls from several places", NULL},
        {"ordered", 0, 0, G_OPTION_ARG_NONE, &flags->ordered,
         "Keep every token edge on, as a baseline", NULL},
        {"always-offload", 0, 0, G_OPTION_ARG_NONE, &flags->always_offload,
         "For testing: offload entries that are too short to pay as well", NULL},
        G_OPTION_ENTRY_NULL,
    };
    Syntax syntax = {"PROGRAM",
                     "Turns loops into circuits, patches the program, and writes a bundle.",
                     OPTIONS_STEP, entries};
    return options_parse(options, &syntax, argc, argv);
}

static bool read_target(const Flags *flags, HardwareOptions *options, GError **error)
{
    static const char *const targets[] = {
        [HARDWARE_CIRCUIT] = "circuit", [HARDWARE_VEAL] = "veal", NULL};
    static const char *const hints[] = {[VEAL_HINTS_NONE] = "none",
                                        [VEAL_HINTS_HEIGHT] = "height",
                                        [VEAL_HINTS_STATIC] = "static",
                                        NULL};
    return options_choice("--target", flags->target, targets, &options->target, error) &&
           options_choice("--hints", flags->hints, hints, &options->hints, error) &&
           (!flags->shared_callees || options->target == HARDWARE_CIRCUIT ||
            fail(error, "--shared-callees is for circuits, not for --target veal")) &&
           (!flags->hints || options->target == HARDWARE_VEAL ||
            fail(error, "--hints needs --target veal"));
}

static bool apply_flags(const Flags *flags, TranslateOptions *options, GError **error)
{
    if ((flags->regions || flags->regions_file) == flags->automatic)
        return fail(error, "give --auto, or else name loops with --region or --regions");
    if (flags->board && !flags->automatic)
        return fail(
            error,
            "--board only guides --auto; `binhls synth --board` shows whether named regions fit");
    *options = (TranslateOptions){.regions = flags->regions,
                                  .regions_file = flags->regions_file,
                                  .automatic = flags->automatic,
                                  .shares_callees = flags->shared_callees,
                                  .excluded = flags->excluded,
                                  .hardware = {.target = HARDWARE_CIRCUIT,
                                               .hints = VEAL_HINTS_STATIC,
                                               .ordered = flags->ordered,
                                               .shares_float_units = flags->shared_fpu,
                                               .always_offload = flags->always_offload},
                                  .progress = terminal_activity};
    return read_target(flags, &options->hardware, error) &&
           options_place("--place", flags->place, &options->placement.code, error) &&
           options_place("--place-data", flags->place_data, &options->placement.data, error);
}

/* 0 if there is no --clock. */
static bool read_clock(const Flags *flags, HardwareTarget target, uint64_t *mhz, GError **error)
{
    *mhz = 0;
    if (flags->clock && target == HARDWARE_VEAL)
        return fail(error,
                    "--clock schedules circuits, and the loop accelerator is a fixed design");
    return options_number("--clock", flags->clock, 1, MAX_CLOCK_MHZ, mhz, error);
}

static void print_region(const ManifestRegion *region, bool is_circuit, FILE *report)
{
    terminal_print(report, "region 0x%x%s%s%s%s", address_of_bytes(region->entry),
                   region->name ? " " : "", region->name ? region->name : "",
                   region->source ? " " : "", region->source ? region->source : "");
    if (is_circuit)
        terminal_print(report, ": %s, an estimated %s and %s", COUNTED(region->exits->len, "exit"),
                       COUNTED(region->luts, "LUT"), COUNTED(region->multipliers, "multiplier"));
    terminal_print(report, "\n");
    FOR_EACH (ManifestLoop, loop, region->loops) {
        terminal_print(report, "  loop 0x%x: initiation interval %u",
                       address_of_bytes(loop->header), loop->initiation_interval);
        if (loop->unrolled)
            terminal_print(report, " for %u iterations", loop->unrolled);
        terminal_print(report, ", limited by %s; %s deep\n", loop->limit,
                       COUNTED(loop->depth, "step"));
    }
}

/* The clusters of all that --auto takes would fill several screens. */
static void print_memory(const ManifestRegion *region, bool is_automatic, FILE *report)
{
    if (!is_automatic)
        FOR_EACH (ManifestCluster, cluster, region->clusters)
            terminal_print(report, "  cluster %s: %s\n", cluster->name, cluster->description);
    terminal_print(report, "  token edges:%s", region->edges->len ? "" : " none");
    FOR_EACH (ManifestEdge, edge, region->edges)
        terminal_print(report, " %s", edge->name);
    terminal_print(report, "\n");
}

static void print_left_out(const Manifest *manifest, bool is_profiled, FILE *report)
{
    const double noticeable = 0.001;
    unsigned shown = 0;
    FOR_EACH (ManifestCandidate, candidate, manifest->left_out) {
        if (is_profiled && (candidate->share < noticeable || shown++ == CANDIDATES_SHOWN))
            return;
        terminal_print(report, "left out 0x%x%s%s", address_of_bytes(candidate->address),
                       candidate->name ? " " : "", candidate->name ? candidate->name : "");
        if (is_profiled)
            terminal_print(report, ", %.1f%% of the cycles", 100 * candidate->share);
        terminal_print(report, ": %s\n", candidate->reason);
    }
}

static void print_report(const Translation *translation, bool is_automatic, FILE *report)
{
    const Manifest *manifest = translation->bundle->manifest;
    FOR_EACH (ManifestRegion, region, manifest->regions) {
        print_region(region, !manifest_is_veal(manifest), report);
        if (!manifest_is_veal(manifest))
            print_memory(region, is_automatic, report);
    }
    print_left_out(manifest, translation->original_cycles, report);
    if (manifest->regions->len == 0)
        terminal_print(report, "nothing is worth moving, so the program is unchanged\n");
    else if (translation->cycles)
        terminal_print_speedup(report, translation->original_cycles, translation->cycles,
                               manifest->platform_name);
}

static json_t *report_json(const Translation *translation)
{
    g_autofree char *text = manifest_print(translation->bundle->manifest);
    json_auto_t *manifest = json_loads(text, 0, NULL);
    json_t *root = json_pack("{sO sO}", "regions", json_object_get(manifest, "regions"), "left_out",
                             json_object_get(manifest, "left_out"));
    if (translation->cycles)
        json_object_update_new(root, json_pack("{sI sI}", "original_cycles",
                                               (json_int_t)translation->original_cycles, "cycles",
                                               (json_int_t)translation->cycles));
    return root;
}

/* The circuits have to keep up with the board's clock as well. */
static bool fit_board(const char *name, uint64_t clock, Platform *platform, AreaEstimate *room,
                      GError **error)
{
    g_autoptr(Board) board = board_load(name, error);
    if (!board)
        return false;
    *room = (AreaEstimate){board->room.luts, board->room.flip_flops, board->room.multipliers, 0};
    unsigned board_mhz = (unsigned)((board->clock_hz + 999999) / 1000000);
    platform->fabric.logic_mhz = MAX(platform->fabric.logic_mhz, board_mhz);
    return !clock || clock >= board_mhz ||
           fail(error, "board %s runs at %u MHz, which is more than --clock allows", board->name,
                board_mhz);
}

/* Named regions are noted as they were resolved, so that a plan depends on no other file. */
static void note_plan(Chain *chain, const Flags *flags, const Translation *translation)
{
    for (unsigned i = 0; i < translation->places->len; i++)
        chain_plan(chain, "--region", translation->places->pdata[i]);
    for (char **where = flags->excluded; where && *where; where++)
        chain_plan(chain, "--exclude", *where);
    chain_plan_flag(chain, "--auto", flags->automatic);
    chain_plan_flag(chain, "--profile", flags->profile);
    chain_plan_flag(chain, "--shared-fpu", flags->shared_fpu);
    chain_plan_flag(chain, "--shared-callees", flags->shared_callees);
    chain_plan_flag(chain, "--ordered", flags->ordered);
    chain_plan_flag(chain, "--always-offload", flags->always_offload);
    chain_plan(chain, "--target", flags->target);
    chain_plan(chain, "--hints", flags->hints);
    chain_plan(chain, "--board", flags->board);
    chain_plan(chain, "--clock", flags->clock);
    chain_plan(chain, "--call", flags->call);
    chain_plan(chain, "--place", flags->place);
    chain_plan(chain, "--place-data", flags->place_data);
}

int step_translate(Chain *chain, int argc, char **argv)
{
    g_auto(Options) options = {0};
    Flags flags = {0};
    g_autoptr(GError) error = NULL;
    TranslateOptions request = {0};
    if (!parse(&options, &flags, argc, argv))
        return EXIT_USAGE;
    uint64_t clock;
    if (!apply_flags(&flags, &request, &error) ||
        !read_clock(&flags, request.hardware.target, &clock, &error))
        return options_misuse(argv[0], "%s", error->message);

    if (!chain_begin(chain, &options, &error))
        return chain_fail(chain, error);
    Platform *platform = &chain->program->platform;
    if (clock)
        platform->fabric.logic_mhz = (uint32_t)clock;
    AreaEstimate room;
    if (flags.board && !fit_board(flags.board, clock, platform, &room, &error))
        return chain_fail(chain, error);
    request.hardware.room = flags.board ? &room : NULL;
    chain->run.call = flags.call;
    if (flags.automatic || flags.profile || flags.call || options.arguments[0] ||
        options.max_cycles)
        request.run = &chain->run;
    g_auto(Translation) translation = {0};
    if (!translate_program(chain->program, &request, &translation, &error))
        return chain_fail(chain, error);
    terminal_print_lines(chain->warnings, translation.warnings);
    print_report(&translation, flags.automatic, chain->report);
    chain_result(chain, report_json(&translation));
    note_plan(chain, &flags, &translation);
    return chain_finish(chain, g_steal_pointer(&translation.bundle));
}

int command_translate(int argc, char **argv)
{
    return chain_command(STEP_TRANSLATE, argc, argv);
}
