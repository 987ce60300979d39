/* binhls run: standard output is the program's alone, and all that we say goes to standard error.
 */
#include "flow/run/run.h"
#include "cli/commands.h"
#include "cli/interrupt.h"
#include "cli/options.h"
#include "cli/run_board.h"
#include "cli/run_summary.h"
#include "cli/terminal.h"
#include "flow/program.h"
#include "flow/run/statistics.h"

#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>

enum { EXIT_SIMULATION_FAILED = 125 };

/* The original is given up if it takes this many times the bundle's cycles. */
enum { MOST_SPEEDUP = 1000 };

typedef struct {
    gboolean check, netlist, no_compare;
    char *call, *flash, *stats, *wave, *stall_seed, *state_seed, *edges_off, *engine;
    BoardFlags board;
} Flags;

static bool parse(Options *options, Flags *flags, int argc, char **argv)
{
    const GOptionEntry entries[] = {
        {"check", 0, 0, G_OPTION_ARG_NONE, &flags->check,
         "Compare each offload with the original code", NULL},
        {"stats", 0, 0, G_OPTION_ARG_FILENAME, &flags->stats, "Write statistics as JSON", "FILE"},
        {"wave", 0, 0, G_OPTION_ARG_FILENAME, &flags->wave, "Write the circuits' signals as VCD",
         "FILE"},
        {"call", 0, 0, G_OPTION_ARG_FILENAME, &flags->call,
         "Run only this function, with ARGS as its integer arguments", "SYMBOL"},
        {"flash", 0, 0, G_OPTION_ARG_FILENAME, &flags->flash,
         "Boot this raw image of the firmware, as from objcopy -O binary", "FILE"},
        {"board", 0, 0, G_OPTION_ARG_FILENAME, &flags->board.name,
         "Run the circuits on this board, which `program` has loaded", "NAME"},
        {"port", 0, 0, G_OPTION_ARG_FILENAME, &flags->board.port, "The board's serial port", "TTY"},
        {"reconfigure", 0, 0, G_OPTION_ARG_FILENAME, &flags->board.reconfigure,
         "How to switch the board's token edges; by default by register", "register|bitstream"},
        {"no-compare", 0, 0, G_OPTION_ARG_NONE, &flags->no_compare,
         "Do not time the original program after a bundle", NULL},
        {"netlist", 0, 0, G_OPTION_ARG_NONE, &flags->netlist,
         "Simulate the netlists from `synth` in place of the Verilog", NULL},
        {"stall-seed", 0, 0, G_OPTION_ARG_FILENAME, &flags->stall_seed,
         "For testing: add random memory stalls", "N"},
        {"state-seed", 0, 0, G_OPTION_ARG_FILENAME, &flags->state_seed,
         "For testing: start the circuits in a random state", "N"},
        {"engine", 0, 0, G_OPTION_ARG_FILENAME, &flags->engine,
         "For testing: run the Verilog, or interpret the dataflow graphs", "verilator|interpreter"},
        {"edges-off", 0, 0, G_OPTION_ARG_FILENAME, &flags->edges_off,
         "For testing: hold these token edges off, which gives wrong results", "MASK"},
        G_OPTION_ENTRY_NULL,
    };
    Syntax syntax = {
        "PROGRAM",
        "Runs an ELF file, or a bundle with its circuits, in the simulator. Standard output is the "
        "program's alone, and the summary or the JSON goes to standard error.",
        OPTIONS_PLATFORM | OPTIONS_RUN | OPTIONS_JSON, entries};
    return options_parse(options, &syntax, argc, argv);
}

static bool apply_flags(Flags *flags, RunOptions *options, GError **error)
{
    static const char *const engines[] = {"verilator", "interpreter", NULL};
    unsigned engine = 0;
    uint64_t stall_seed = 0, state_seed = 0, edges_off = 0;
    if (!options_number("--stall-seed", flags->stall_seed, 0, UINT32_MAX, &stall_seed, error) ||
        !options_number("--state-seed", flags->state_seed, 0, INT32_MAX, &state_seed, error) ||
        !options_number("--edges-off", flags->edges_off, 0, UINT32_MAX, &edges_off, error) ||
        !options_choice("--engine", flags->engine, engines, &engine, error))
        return false;
    options->interpreted = engine == 1;
    if (options->interpreted && (flags->wave || flags->netlist || edges_off))
        return fail(error, "--wave, --netlist and --edges-off need Verilator as the engine");
    options->check = flags->check;
    options->verilator = (VerilatorOptions){.wave = flags->wave, .state_seed = state_seed};
    options->stall_seed = stall_seed;
    options->edges_off = edges_off;
    bool simulated = flags->wave || flags->netlist || flags->engine || stall_seed || state_seed;
    return board_flags_check(&flags->board, simulated, error);
}

static bool is_same_file(const char *path, const char *other)
{
    struct stat first, second;
    return stat(path, &first) == 0 && stat(other, &second) == 0 && first.st_dev == second.st_dev &&
           first.st_ino == second.st_ino;
}

/* An output, which may be NULL, must not land on the program, its image or its bundle. */
static bool check_output(const char *option, const char *path, const Program *program,
                         const Flags *flags, GError **error)
{
    if (!path)
        return true;
    if (is_same_file(path, program->original_path) ||
        (flags->flash && is_same_file(path, flags->flash)))
        return fail(error, "%s %s would overwrite the program itself; name another file", option,
                    path);
    return !program_holds_path(program, path) ||
           fail(error, "%s %s lies inside the bundle; name a file outside it", option, path);
}

static bool is_patched(const Program *program)
{
    return program->bundle && !g_bytes_equal(bundle_get(program->bundle, BUNDLE_PROGRAM),
                                             image_bytes(program->original));
}

/* Rehearses the original on the input that the bundle has just read. Returns its cycles, or 0 if it
 * ends otherwise than the bundle did, as it may when that has changed a file which it reads. */
static uint64_t time_original(const Program *program, MachineOptions options,
                              const MachineResult *accelerated)
{
    options.rehearsal = true;
    options.flash = NULL;
    options.max_cycles = accelerated->cycles * MOST_SPEEDUP;
    g_autoptr(Machine) machine = machine_new(program->original, &program->platform, &options, NULL);
    MachineResult result;
    if (!machine || !machine_run(machine, &result, NULL))
        return 0;
    bool alike = result.end == MACHINE_EXITED && result.exit_status == accelerated->exit_status;
    return alike ? result.cycles : 0;
}

static void print_remarks(const RunResult *result, const RunOptions *options)
{
    if (options->engine)
        terminal_print(stderr, "hardware cycles are the board's, without waits for the link\n");
    if (options->interpreted)
        terminal_print(stderr, "the interpreter's hardware cycles are no circuit's\n");
    if (options->check)
        run_summary_print_check(result);
}

static int complain_of_file(const char *path)
{
    terminal_complain("cannot write %s: %s", path, g_strerror(errno));
    return EXIT_REFUSED;
}

static int execute(Run *run, const Program *program, const RunOptions *options, const Options *line,
                   const char *stats_path)
{
    /* Opened first, so that a wrong path does not cost a whole run. */
    FILE *stats = stats_path ? fopen(stats_path, "we") : NULL;
    if (stats_path && !stats)
        return complain_of_file(stats_path);

    interrupt_catch();
    signal(SIGPIPE, SIG_IGN); /* It is the program's, and the simulator passes it on. */
    RunResult result = {0};
    g_autoptr(GError) error = NULL;
    uint64_t original_cycles = 0;
    int status;
    if (run_execute(run, &result, &error)) {
        status = result.machine.exit_status;
        if (result.machine.reason)
            terminal_complain("%s", result.machine.reason);
        else if (options->machine.recording)
            original_cycles = time_original(program, options->machine, &result.machine);
        if (result.machine.denial)
            terminal_complain("%s", result.machine.denial);
        if (!line->quiet && !line->json) {
            run_summary_print(program, &result, original_cycles);
            print_remarks(&result, options);
        }
    } else {
        status = terminal_error(EXIT_SIMULATION_FAILED, error);
    }
    terminal_progress_clear();

    if (!stats && !line->json)
        return status;
    g_autofree char *text = run_statistics(program->bundle, &result, status, original_cycles);
    if (line->json)
        terminal_print(stderr, "%s", text);
    if (!stats)
        return status;
    bool written = fputs(text, stats) != EOF;
    return fclose(stats) == 0 && written ? status : complain_of_file(stats_path);
}

int command_run(int argc, char **argv)
{
    g_auto(Options) options = {0};
    Flags flags = {0};
    g_autoptr(GError) error = NULL;
    RunOptions run_options = {0};
    if (!parse(&options, &flags, argc, argv))
        return EXIT_USAGE;
    if (!apply_flags(&flags, &run_options, &error))
        return options_misuse("run", "%s", error->message);

    g_autoptr(Program) program =
        program_open(options.program, options.platform, options.settings, &error);
    if (!program)
        return terminal_error(EXIT_REFUSED, error);
    if ((flags.wave || flags.netlist) && !program_has_circuits(program)) {
        fail(&error, "%s has no circuit for %s; make one with `binhls translate`", program->path,
             flags.wave ? "--wave to record" : "--netlist to run");
        return terminal_error(EXIT_REFUSED, error);
    }

    if (!check_output("--stats", flags.stats, program, &flags, &error) ||
        !check_output("--wave", flags.wave, program, &flags, &error))
        return terminal_error(EXIT_REFUSED, error);
    g_autoptr(GBytes) flash = flags.flash ? image_read_file(flags.flash, &error) : NULL;
    if (!error && flags.board.name)
        run_options.engine = board_flags_connect(&flags.board, program, &error);
    if (error)
        return terminal_error(EXIT_REFUSED, error);

    g_autoptr(Recording) recording =
        is_patched(program) && !flags.no_compare && !run_options.interpreted
            ? recording_new(STDIN_FILENO)
            : NULL;
    run_options.machine = options_for_machine(&options, program->name);
    run_options.meters_heap = flags.stats || options.json;
    run_options.synthesized = flags.netlist ? program->path : NULL;
    run_options.machine.recording = recording;
    run_options.machine.call = flags.call;
    run_options.machine.flash = flash;
    if (program_has_circuits(program) && !flags.board.name)
        terminal_progress("compiling the circuits");
    g_autoptr(Run) run =
        run_new(program->original, program->bundle, &program->platform, &run_options, &error);
    terminal_progress_clear();
    if (!run)
        return terminal_error(EXIT_REFUSED, error);
    return execute(run, program, &run_options, &options, flags.stats);
}
