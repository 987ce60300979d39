/* System calls about the process itself, and those that need do nothing. */
#include "sim/linux/process.h"

#include <errno.h>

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

const SystemCallEntry process_calls[] = {
    {1, sys_exit},          {20, sys_getpid},
    {64, sys_getpid},                       /* getppid */
    {116, sys_sysinfo},     {118, succeed}, /* fsync */
    {122, sys_uname},       {148, succeed}, /* fdatasync */
    {158, succeed},                         /* sched_yield */
    {191, sys_ugetrlimit},  {199, sys_getuid},
    {200, sys_getuid},                          /* getgid */
    {201, sys_getuid},                          /* geteuid */
    {202, sys_getuid},                          /* getegid */
    {224, sys_getpid},                          /* gettid */
    {240, sys_futex},       {248, sys_exit},    /* exit_group */
    {256, sys_getpid},                          /* set_tid_address */
    {338, succeed},                             /* set_robust_list */
    {384, sys_getrandom},   {0xf0002, succeed}, /* cacheflush */
    {0xf0005, sys_set_tls}, {0},
};
