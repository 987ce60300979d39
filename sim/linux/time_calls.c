/* System calls that read the clock, or sleep. */
#include "sim/linux/process.h"

#include <errno.h>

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

const SystemCallEntry time_calls[] = {
    {43, sys_times},
    {77, sys_getrusage},
    {78, sys_gettimeofday},
    {162, sys_nanosleep},
    {263, sys_clock_gettime},
    {264, sys_clock_getres},
    {265, sys_clock_nanosleep},
    {403, sys_clock_gettime64},
    {0},
};
