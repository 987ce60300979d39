#include "common/array.h"
#include "common/numbers.h"
#include "sim/call.h"
#include "sim/system.h"

#include <string.h>

/* How often, in cycles, the core pauses to look for Ctrl-C, and how often it reports progress. */
enum { POLL_CYCLES = 1 << 18, PROGRESS_CYCLES = 1 << 22 };

typedef struct {
    MachineWatcher *watcher;
    void *data;
} Watch;

/* ---- Making one ---- */

static void call_watchers(void *data, uint32_t address)
{
    Machine *machine = data;
    const GArray *watches = g_hash_table_lookup(machine->watchers, GUINT_TO_POINTER(address));
    for (unsigned i = 0; i < watches->len; i++) {
        Watch watch = *AT(watches, Watch, i);
        watch.watcher(watch.data, machine, address);
    }
}

static bool assemble(Machine *machine, GError **error)
{
    const MachineOptions *options = &machine->options;
    if (!image_require_executable(machine->image, error))
        return false;
    if (!memory_init(&machine->memory, error))
        return false;
    machine->files = files_new(options, error);
    if (!machine->files)
        return false;
    Core *core = core_new(&machine->architecture, &machine->platform, &machine->memory, error);
    machine->core = core;
    if (!core || !machine->kind->start(machine, error))
        return false;

    if (options->scratchpad) {
        core->scratchpad = scratchpad_new(machine, &machine->memory, options->scratchpad, error);
        if (!core->scratchpad)
            return false;
        core->pipeline.now += scratchpad_start(core->scratchpad, cpu_get(core->cpu, CPU_SP));
    }
    core->bus = (Bus){machine->kind->read_device, machine->kind->write_device, machine->system};
    core->on_watch = call_watchers;
    core->watch_data = machine;
    if (options->profile)
        core->profiler = profiler_new(core->cpu, options->trace);
    if (options->call)
        machine->call = call_new(machine, error);
    return !options->call || machine->call;
}

Machine *machine_new(const Image *image, const Platform *platform, const MachineOptions *options,
                     GError **error)
{
    g_autoptr(Machine) machine = g_new0(Machine, 1);
    machine->image = image;
    machine->architecture = *image_architecture(image);
    machine->kind = image_is_linux(image) ? &linux_system : &metal_system;
    machine->platform = *platform;
    machine->watchers = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_array_unref);
    machine->options = *options;
    if (!platform->scratchpad.size)
        machine->options.scratchpad = NULL;
    else if (options->scratchpad && !options->scratchpad->keeps_cache)
        machine->platform.icache.size = 0;
    if (!options->name)
        machine->options.name = "program";
    if (!options->max_cycles)
        machine->options.max_cycles = MACHINE_DEFAULT_MAX_CYCLES;
    return assemble(machine, error) ? g_steal_pointer(&machine) : NULL;
}

void machine_free(Machine *machine)
{
    if (!machine)
        return;
    g_clear_pointer(&machine->system, machine->kind->free);
    if (machine->core)
        g_clear_pointer(&machine->core->scratchpad, scratchpad_free);
    g_clear_pointer(&machine->core, core_free);
    g_clear_pointer(&machine->files, files_free);
    memory_clear(&machine->memory);
    g_hash_table_unref(machine->watchers);
    g_clear_error(&machine->failure);
    g_bytes_unref(machine->output);
    g_bytes_unref(machine->error_output);
    g_free(machine->call);
    g_free(machine->reason);
    g_free(machine->effects);
    g_free(machine);
}

/* ---- Ending ---- */

static void end_run(Machine *machine, MachineEnd end, int status, const char *cause)
{
    if (machine->ended)
        return;
    machine->ended = true;
    machine->end = end;
    machine->exit_status = status;
    if (!cause)
        return;
    uint32_t pc = machine->core->pc;
    bool in_image = image_data_at(machine->image, pc - machine->bias, 1);
    g_autofree char *place = in_image ? image_describe(machine->image, pc - machine->bias) : NULL;
    if (in_image)
        pc -= machine->bias;
    machine->reason = place ? g_strdup_printf("%s at 0x%08x <%s>", cause, pc, place)
                            : g_strdup_printf("%s at 0x%08x", cause, pc);
}

void machine_exit(Machine *machine, int status)
{
    end_run(machine, MACHINE_EXITED, status & 0xff, NULL);
}

void machine_kill(Machine *machine, int signal, const char *cause)
{
    end_run(machine, MACHINE_SIGNALLED, 128 + signal, cause);
}

int stop_signal(Stop stop)
{
    switch (stop.kind) {
    case STOP_BREAKPOINT: return SIGTRAP;
    case STOP_UNDEFINED: return SIGILL;
    case STOP_MISALIGNED: return SIGBUS;
    default: return SIGSEGV;
    }
}

void machine_fault(Machine *machine, Stop stop)
{
    static const char *const causes[] = {
        [STOP_BREAKPOINT] = "breakpoint",
        [STOP_UNDEFINED] = "undefined instruction",
        [STOP_MISALIGNED] = "misaligned access",
        [STOP_BAD_FETCH] = "no executable memory",
        [STOP_BAD_LOAD] = "load from unreadable address",
        [STOP_BAD_STORE] = "store to unwritable address",
    };
    g_autoptr(GString) cause = g_string_new(NULL);
    g_string_printf(cause, "SIG%s: %s", sigabbrev_np(stop_signal(stop)), causes[stop.kind]);
    if (stop.kind >= STOP_BAD_LOAD)
        g_string_append_printf(cause, " 0x%08x", stop.address);
    machine_kill(machine, stop_signal(stop), cause->str);
}

void machine_fail(Machine *machine, const char *format, ...)
{
    if (machine->failure)
        return;
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    fail(&machine->failure, "%s", message);
    core_pause_soon(machine->core);
}

/* ---- Running ---- */

static bool goes_on(Machine *machine)
{
    const MachineOptions *options = &machine->options;
    if (options->interrupt && *options->interrupt) {
        end_run(machine, MACHINE_INTERRUPTED, 128 + SIGINT, "interrupted");
    } else if (machine_cycles(machine) >= options->max_cycles) {
        g_autofree char *cause =
            g_strdup_printf("reached the limit of %s", COUNTED(options->max_cycles, "cycle"));
        end_run(machine, MACHINE_CYCLE_LIMIT, 128 + SIGXCPU, cause);
    }
    return !machine->ended && !machine->failure;
}

static GBytes *captured(const Capture *capture)
{
    return g_bytes_new(capture->start->data, capture->start->len);
}

/* A program may do without a library that it loads itself. */
static const char *denial_of(const Machine *machine)
{
    const int loader_gave_up = 127;
    const Files *files = machine->files;
    return files->denial || machine->exit_status != loader_gave_up ? files->denial
                                                                   : files->missing_library;
}

static MachineResult collect_result(Machine *machine)
{
    const Core *core = machine->core;
    if (machine->options.rehearsal) {
        machine->output = captured(&machine->files->output);
        machine->error_output = captured(&machine->files->error_output);
        machine->effects = files_effects(machine->files);
    }
    return (MachineResult){
        .end = machine->end,
        .exit_status = machine->exit_status,
        .reason = machine->reason,
        .cycles = machine_cycles(machine),
        .instructions = core->instructions,
        .icache_misses = core->icache.misses,
        .dcache_misses = core->dcache.misses,
        .data_miss_cycles = core->data_miss_cycles,
        .energy_nj = machine_energy_nj(machine),
        .memory_energy_nj = machine_memory_energy_nj(machine),
        .scratchpad = core->scratchpad ? core->scratchpad->counters : (ScratchpadCounters){0},
        .denial = denial_of(machine),
        .output = machine->output,
        .error_output = machine->error_output,
        .effects = machine->effects,
    };
}

bool machine_run(Machine *machine, MachineResult *result, GError **error)
{
    const MachineOptions *options = &machine->options;
    uint64_t wake = NEVER;
    uint64_t reported = 0;
    while (goes_on(machine)) {
        uint64_t now = machine_cycles(machine);
        if (options->progress && now - reported >= PROGRESS_CYCLES) {
            options->progress(options->progress_data, now);
            reported = now;
        }
        wake = MIN(wake, options->max_cycles);
        machine->core->deadline = MIN(wake, now + POLL_CYCLES);
        Stop stop = core_run(machine->core);
        if (!machine->failure && !(machine->call && call_resume(machine->call, stop)))
            wake = machine->kind->resume(machine->system, stop);
    }
    if (machine->core->scratchpad)
        scratchpad_finish(machine->core->scratchpad);
    *result = collect_result(machine);
    return !machine->failure || fail(error, "%s", machine->failure->message);
}

void machine_sleep(Machine *machine, uint64_t wake)
{
    wake = MIN(wake, machine->options.max_cycles);
    machine->core->pipeline.now = MAX(machine_cycles(machine), wake);
}

uint64_t machine_clock(Machine *machine)
{
    uint64_t now = machine_cycles(machine) * 1000 / machine->platform.core.mhz + machine->slept;
    if (machine->options.recording)
        now = recording_clock(machine->options.recording, machine->clock_readings++, now);
    machine->clock = MAX(machine->clock, now);
    return machine->clock;
}

Profile *machine_take_profile(Machine *machine)
{
    return profiler_finish(machine->core->profiler, machine->bias, machine_cycles(machine),
                           machine->core->data_miss_cycles);
}

const Platform *machine_platform(const Machine *machine)
{
    return &machine->platform;
}

uint32_t machine_load_bias(const Machine *machine)
{
    return machine->bias;
}

uint64_t machine_instructions(const Machine *machine)
{
    return machine->core->instructions;
}

uint64_t machine_cycles(const Machine *machine)
{
    return machine->core->pipeline.now;
}

/* ---- Observers ---- */

void machine_registers(const Machine *machine, MachineRegisters *registers)
{
    core_registers(machine->core, registers);
}

void machine_watch(Machine *machine, uint32_t address, MachineWatcher *watcher, void *data)
{
    void *key = GUINT_TO_POINTER(address_of_bytes(address));
    if (!g_hash_table_contains(machine->watchers, key))
        g_hash_table_insert(machine->watchers, key, ARRAY_OF(Watch));
    APPEND(g_hash_table_lookup(machine->watchers, key), Watch, {watcher, data});
    core_watch(machine->core, address_of_bytes(address));
}

void machine_observe_stores(Machine *machine, MachineStoreObserver *observer, void *data)
{
    machine->core->on_store = observer;
    machine->core->store_data = data;
}

bool machine_in_handler(const Machine *machine)
{
    return machine->core->handler_depth;
}
