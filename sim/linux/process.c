/* Linux around the core: dispatches system calls and device accesses. A call that is not in any
 * table fails with ENOSYS, which is all that fork, execve and socket do. */
#include "sim/linux/process.h"

#include "runtime/accelerator.h"

#include <errno.h>

int process_put(Process *process, uint32_t address, const void *bytes, size_t size)
{
    return memory_put(process->memory, address, bytes, size) ? 0 : -EFAULT;
}

static SystemCall *find_call(uint32_t number)
{
    const SystemCallEntry *tables[] = {file_calls, memory_calls, process_calls,
                                       time_calls, path_calls,   signal_calls};
    for (unsigned i = 0; i < G_N_ELEMENTS(tables); i++)
        for (const SystemCallEntry *entry = tables[i]; entry->call; entry++)
            if (entry->number == number)
                return entry->call;
    return NULL;
}

static void system_call(Process *process)
{
    uint32_t argument[6];
    for (unsigned i = 0; i < G_N_ELEMENTS(argument); i++)
        argument[i] = cpu_get(process->cpu, i);
    SystemCall *call = find_call(cpu_get(process->cpu, 7));
    cpu_set(process->cpu, 0, call ? call(process, argument) : -ENOSYS);
}

static bool start(Machine *machine, GError **error)
{
    Process *process = g_new0(Process, 1);
    process->machine = machine;
    process->memory = &machine->memory;
    process->files = machine->files;
    process->cpu = machine->core->cpu;
    process->alarm = NEVER;
    machine->system = process;
    return process_load(process, error);
}

static uint64_t resume(void *system, Stop stop)
{
    Process *process = system;
    process->cpu = process->machine->core->cpu;
    if (stop.kind == STOP_SYSTEM_CALL)
        system_call(process);
    else if (stop.kind > STOP_SYSTEM_CALL)
        signals_fault(process, stop);
    /* The kernel's helpers are atomic, so an alarm waits until they return. */
    if (stop.kind == STOP_PAUSE && stop.pc >= KUSER_PAGE)
        return machine_cycles(process->machine) + 1;
    signals_deliver(process);
    return process->alarm;
}

static bool is_in_controller(const Process *process, uint32_t address)
{
    return process->controller && address - process->controller < SPM_REGISTER_BYTES;
}

/* A process can map two devices: the scratchpad's controller and the accelerator. */
static uint32_t read_device(void *system, uint32_t address, uint64_t *time)
{
    Process *process = system;
    if (is_in_controller(process, address))
        return address - process->controller == SPM_INTERRUPTED
                   ? process->open_handlers > 0
                   : machine_read_controller(process->machine, address);
    /* A fault in a circuit does not give the exact state that a handler is owed. */
    if (address % ACCELERATOR_WINDOW_BYTES == ACCELERATOR_CLAIM &&
        (signals_are_handled(process, SIGSEGV) || signals_are_handled(process, SIGBUS)))
        return 0;
    return machine_read_window(process->machine, address, time);
}

static void write_device(void *system, uint32_t address, uint64_t time, uint32_t value)
{
    Process *process = system;
    if (is_in_controller(process, address))
        machine_write_controller(process->machine, address, value);
    else
        machine_write_window(process->machine, address, time, value);
}

const SystemKind linux_system = {start, g_free, resume, read_device, write_device};
