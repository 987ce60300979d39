/* Dispatches system calls, and answers those about the process and the time. A call that is not in
 * any table fails with ENOSYS, which is all that fork, execve and socket do. */
#include "sim/linux/process.h"

#include "runtime/accelerator.h"

#include <errno.h>
#include <string.h>

int process_put(Process *process, uint32_t address, const void *bytes, size_t size)
{
    return memory_put(process->memory, address, bytes, size) ? 0 : -EFAULT;
}

static int64_t succeed(Process *process G_GNUC_UNUSED, const uint32_t *argument G_GNUC_UNUSED)
{
    return 0;
}

static int64_t sys_exit(Process *process, const uint32_t *argument)
{
    machine_exit(process->machine, (int)argument[0]);
    return 0;
}

static int64_t sys_getpid(Process *process G_GNUC_UNUSED, const uint32_t *argument G_GNUC_UNUSED)
{
    return PROCESS_ID;
}

static int64_t sys_getuid(Process *process G_GNUC_UNUSED, const uint32_t *argument G_GNUC_UNUSED)
{
    return USER_ID;
}

static int64_t sys_set_tls(Process *process, const uint32_t *argument)
{
    cpu_write(process->cpu, UC_ARM_REG_C13_C0_3, argument[0]);
    return 0;
}

static int64_t sys_uname(Process *process, const uint32_t *argument)
{
    static const char names[6][65] = {"Linux", "binhls", "6.1.0", "#1", "armv7l", "(none)"};
    return process_put(process, argument[0], names, sizeof names);
}

static int64_t sys_ugetrlimit(Process *process, const uint32_t *argument)
{
    enum { STACK = 3, OPEN_FILES = 7 };
    uint32_t limit = argument[0] == STACK        ? STACK_BYTES
                     : argument[0] == OPEN_FILES ? FILES_MAX_OPEN
                                                 : UINT32_MAX;
    return process_put(process, argument[1], (uint32_t[]){limit, limit}, 2 * sizeof limit);
}

static int64_t sys_sysinfo(Process *process, const uint32_t *argument)
{
    enum { TOTAL = 4, FREE, UNIT = 13 };
    uint32_t pages = MAX_MAPPED_BYTES / LINUX_PAGE_BYTES;
    uint32_t information[16] = {[TOTAL] = pages, [FREE] = pages / 2, [UNIT] = LINUX_PAGE_BYTES};
    return process_put(process, argument[0], information, sizeof information);
}

static int64_t sys_getrandom(Process *process, const uint32_t *argument)
{
    void *buffer = memory_writable(process->memory, argument[0], argument[1]);
    if (!buffer)
        return -EFAULT;
    files_random(process->files, buffer, argument[1]);
    return argument[1];
}

static int64_t sys_futex(Process *process, const uint32_t *argument)
{
    enum { WAIT = 0, WAIT_BITSET = 9, OPERATION_MASK = 0x7f };
    unsigned operation = argument[1] & OPERATION_MASK;
    uint32_t value;
    if (operation != WAIT && operation != WAIT_BITSET)
        return 0;
    if (!memory_get(process->memory, argument[0], &value, sizeof value))
        return -EFAULT;
    if (value != argument[2])
        return -EAGAIN;
    if (!argument[3])
        machine_fail(process->machine, "the program waits for another thread, and only one is "
                                       "simulated; run it single-threaded");
    return -ETIMEDOUT;
}

/* ---- Time ---- */

static uint64_t read_clock(Process *process, uint32_t clock)
{
    enum { REAL_TIME = 0, COARSE_REAL_TIME = 5 };
    bool is_date = clock == REAL_TIME || clock == COARSE_REAL_TIME;
    return machine_clock(process->machine) + (is_date ? (uint64_t)MACHINE_EPOCH * NANOSECONDS : 0);
}

static int put_time(Process *process, uint32_t address, uint64_t nanoseconds, uint32_t unit)
{
    uint32_t time[] = {nanoseconds / NANOSECONDS, nanoseconds % NANOSECONDS / unit};
    return address ? process_put(process, address, time, sizeof time) : 0;
}

static int64_t sys_clock_gettime(Process *process, const uint32_t *argument)
{
    return put_time(process, argument[1], read_clock(process, argument[0]), 1);
}

static int64_t sys_clock_getres(Process *process, const uint32_t *argument)
{
    return put_time(process, argument[1], 1, 1);
}

static int64_t sys_gettimeofday(Process *process, const uint32_t *argument)
{
    return put_time(process, argument[0], read_clock(process, 0), 1000);
}

static int64_t sys_clock_gettime64(Process *process, const uint32_t *argument)
{
    uint64_t now = read_clock(process, argument[0]);
    uint64_t time[] = {now / NANOSECONDS, now % NANOSECONDS};
    return process_put(process, argument[1], time, sizeof time);
}

static int64_t sys_times(Process *process, const uint32_t *argument)
{
    uint32_t times[4] = {machine_clock(process->machine) / (NANOSECONDS / 100)};
    if (argument[0] && process_put(process, argument[0], times, sizeof times))
        return -EFAULT;
    return times[0];
}

static int64_t sys_getrusage(Process *process, const uint32_t *argument)
{
    static const uint32_t usage[18];
    int result = process_put(process, argument[1], usage, sizeof usage);
    return result ? result : put_time(process, argument[1], machine_clock(process->machine), 1000);
}

/* Sleeping moves the clock, but costs no cycles. */
static int64_t sys_clock_nanosleep(Process *process, const uint32_t *argument)
{
    enum { ABSOLUTE = 1 };
    uint32_t time[2];
    if (!memory_get(process->memory, argument[2], time, sizeof time))
        return -EFAULT;
    uint64_t span = (uint64_t)time[0] * NANOSECONDS + time[1];
    uint64_t from = argument[1] & ABSOLUTE ? read_clock(process, argument[0]) : 0;
    process->machine->slept += span - MIN(span, from);
    return 0;
}

static int64_t sys_nanosleep(Process *process, const uint32_t *argument)
{
    return sys_clock_nanosleep(process, (uint32_t[]){0, 0, argument[0]});
}

static const SystemCallEntry process_calls[] = {
    {1, sys_exit},
    {20, sys_getpid},
    {43, sys_times},
    {64, sys_getpid}, /* getppid */
    {77, sys_getrusage},
    {78, sys_gettimeofday},
    {116, sys_sysinfo},
    {118, succeed}, /* fsync */
    {122, sys_uname},
    {148, succeed}, /* fdatasync */
    {158, succeed}, /* sched_yield */
    {162, sys_nanosleep},
    {191, sys_ugetrlimit},
    {199, sys_getuid},
    {200, sys_getuid}, /* getgid */
    {201, sys_getuid}, /* geteuid */
    {202, sys_getuid}, /* getegid */
    {224, sys_getpid}, /* gettid */
    {240, sys_futex},
    {248, sys_exit},   /* exit_group */
    {256, sys_getpid}, /* set_tid_address */
    {263, sys_clock_gettime},
    {264, sys_clock_getres},
    {265, sys_clock_nanosleep},
    {338, succeed}, /* set_robust_list */
    {384, sys_getrandom},
    {403, sys_clock_gettime64},
    {0xf0002, succeed}, /* cacheflush */
    {0xf0005, sys_set_tls},
    {0},
};

/* ---- The system around the core ---- */

static SystemCall *find_call(uint32_t number)
{
    const SystemCallEntry *tables[] = {file_calls, memory_calls, process_calls, path_calls,
                                       signal_calls};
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
