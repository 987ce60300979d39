/* Signals from faults, from the process itself and from its timer. A handler gets the frame that
 * Linux builds, so it may read and change the interrupted registers. */
#include "sim/linux/process.h"

#include <errno.h>
#include <string.h>

enum { HANDLER_DEFAULT, HANDLER_IGNORE };
enum { ACTION_HAS_RESTORER = 0x04000000, VFP_MAGIC = 0x56465001 };

/* ARM's ucontext_t, with the VFP registers in its coprocessor space. */
typedef struct {
    uint32_t flags, link;
    SignalStack stack;
    uint32_t trap, error_code, old_mask;
    uint32_t r[16], cpsr, fault_address;
    uint64_t mask, unused_mask[15];
    uint32_t vfp_magic, vfp_size;
    uint64_t d[32];
    uint32_t fpscr, unused_vfp[5];
    uint8_t unused_space[224];
} Context;

typedef struct {
    int32_t number, error, code;
    uint32_t address; /* or the sender's process */
    uint32_t unused[28];
} Information;

static uint64_t signal_bit(int signal)
{
    return UINT64_C(1) << (signal - 1);
}

static void set_blocked(Process *process, uint64_t mask)
{
    process->blocked = mask & ~(signal_bit(SIGKILL) | signal_bit(SIGSTOP));
}

bool signals_are_handled(const Process *process, int signal)
{
    return process->actions[signal].handler > HANDLER_IGNORE;
}

static Context save_context(const Process *process, uint32_t fault_address)
{
    MachineRegisters registers;
    cpu_save(process->cpu, &registers);
    Context context = {
        .stack = process->signal_stack,
        .cpsr = registers.cpsr,
        .fault_address = fault_address,
        .mask = process->blocked,
        .vfp_magic = VFP_MAGIC,
        .vfp_size = offsetof(Context, unused_space) - offsetof(Context, vfp_magic),
        .fpscr = registers.fpscr,
    };
    memcpy(context.r, registers.r, sizeof context.r);
    memcpy(context.d, registers.d, sizeof context.d);
    return context;
}

static uint32_t handler_stack(const Process *process, const SignalAction *action)
{
    const SignalStack *other = &process->signal_stack;
    uint32_t sp = cpu_get(process->cpu, CPU_SP);
    bool switches = action->flags & SA_ONSTACK && other->size && sp - other->base >= other->size;
    return (switches ? other->base + other->size : sp) & ~7U;
}

static void enter_handler(Process *process, Information information)
{
    SignalAction *action = &process->actions[information.number];
    bool informed = action->flags & SA_SIGINFO;
    Context context = save_context(process, information.code > 0 ? information.address : 0);
    uint32_t context_address = handler_stack(process, action) - sizeof context;
    uint32_t sp = context_address - (informed ? sizeof information : 0);
    if (process_put(process, context_address, &context, sizeof context) ||
        (informed && process_put(process, sp, &information, sizeof information))) {
        machine_kill(process->machine, SIGSEGV, "SIGSEGV: no stack left for a signal handler");
        return;
    }

    uint32_t restorer = informed ? RT_SIGRETURN_CODE : SIGRETURN_CODE;
    cpu_set(process->cpu, 0, information.number);
    cpu_set(process->cpu, 1, sp);
    cpu_set(process->cpu, 2, context_address);
    cpu_set(process->cpu, CPU_SP, sp);
    cpu_set(process->cpu, CPU_LR,
            action->flags & ACTION_HAS_RESTORER ? action->restorer : restorer);
    cpu_jump(process->cpu, action->handler);
    process->open_handlers++;
    core_enter_handler(process->machine->core);

    uint64_t own = action->flags & SA_NODEFER ? 0 : signal_bit(information.number);
    set_blocked(process,
                process->blocked | own | (uint64_t)action->mask[1] << 32 | action->mask[0]);
    if (action->flags & SA_RESETHAND)
        action->handler = HANDLER_DEFAULT;
}

static int64_t leave_handler(Process *process, uint32_t context_address)
{
    Context context;
    if (!memory_get(process->memory, context_address, &context, sizeof context)) {
        machine_kill(process->machine, SIGSEGV, "SIGSEGV: return from a signal without its frame");
        return 0;
    }
    MachineRegisters registers = {.cpsr = context.cpsr, .fpscr = context.fpscr};
    memcpy(registers.r, context.r, sizeof context.r);
    memcpy(registers.d, context.d, sizeof context.d);
    cpu_restore(process->cpu, &registers);
    set_blocked(process, context.mask);
    process->open_handlers -= process->open_handlers > 0;
    core_leave_handler(process->machine->core);
    return context.r[0];
}

void signals_fault(Process *process, Stop stop)
{
    int signal = stop_signal(stop);
    bool forbidden = signal == SIGSEGV && memory_page(process->memory, stop.address);
    if (signals_are_handled(process, signal) && !(process->blocked & signal_bit(signal)))
        enter_handler(process, (Information){.number = signal,
                                             .code = forbidden ? SEGV_ACCERR : SEGV_MAPERR,
                                             .address = stop.address});
    else
        machine_fault(process->machine, stop);
}

static void deliver(Process *process, int signal)
{
    bool harmless =
        signal == SIGCHLD || signal == SIGCONT || signal == SIGURG || signal == SIGWINCH;
    if (signals_are_handled(process, signal)) {
        enter_handler(process, (Information){.number = signal, .address = PROCESS_ID});
    } else if (process->actions[signal].handler == HANDLER_DEFAULT && !harmless) {
        const char *name = sigabbrev_np(signal);
        g_autofree char *cause = name ? g_strdup_printf("SIG%s raised", name)
                                      : g_strdup_printf("signal %d raised", signal);
        machine_kill(process->machine, signal, cause);
    }
}

void signals_deliver(Process *process)
{
    uint64_t now = machine_cycles(process->machine);
    if (now >= process->alarm) {
        process->pending |= signal_bit(SIGALRM);
        process->alarm = process->alarm_interval ? now + process->alarm_interval : NEVER;
    }
    if (process->files->reader_left)
        process->pending |= signal_bit(SIGPIPE);
    process->files->reader_left = false;
    for (int signal = 1; process->pending && signal <= SIGNAL_COUNT; signal++)
        if (process->pending & ~process->blocked & signal_bit(signal) && !process->machine->ended) {
            process->pending &= ~signal_bit(signal);
            deliver(process, signal);
        }
}

/* ---- System calls ---- */

static int64_t sys_sigreturn(Process *process, const uint32_t *argument G_GNUC_UNUSED)
{
    return leave_handler(process, cpu_get(process->cpu, CPU_SP));
}

static int64_t sys_rt_sigreturn(Process *process, const uint32_t *argument G_GNUC_UNUSED)
{
    return leave_handler(process, cpu_get(process->cpu, CPU_SP) + sizeof(Information));
}

/* The shape of several calls: gives the old value at one address, and takes a new one from
 * another. Either may be 0. */
static int exchange(Process *process, void *value, size_t size, uint32_t new, uint32_t old)
{
    g_autofree void *before = g_memdup2(value, size);
    if (new && !memory_get(process->memory, new, value, size))
        return -EFAULT;
    return old ? process_put(process, old, before, size) : 0;
}

static int64_t sys_rt_sigaction(Process *process, const uint32_t *argument)
{
    uint32_t signal = argument[0];
    if (!signal || signal > SIGNAL_COUNT ||
        (argument[1] && (signal == SIGKILL || signal == SIGSTOP)))
        return -EINVAL;
    return exchange(process, &process->actions[signal], sizeof(SignalAction), argument[1],
                    argument[2]);
}

static int64_t sys_rt_sigprocmask(Process *process, const uint32_t *argument)
{
    uint64_t mask = process->blocked;
    int problem = exchange(process, &mask, sizeof mask, argument[1], argument[2]);
    if (problem || !argument[1])
        return problem;
    switch (argument[0]) {
    case SIG_BLOCK: set_blocked(process, process->blocked | mask); return 0;
    case SIG_UNBLOCK: set_blocked(process, process->blocked & ~mask); return 0;
    case SIG_SETMASK: set_blocked(process, mask); return 0;
    default: return -EINVAL;
    }
}

static int64_t sys_sigaltstack(Process *process, const uint32_t *argument)
{
    SignalStack *stack = &process->signal_stack;
    stack->flags = stack->size ? 0 : SS_DISABLE;
    int problem = exchange(process, stack, sizeof *stack, argument[0], argument[1]);
    if (stack->flags & SS_DISABLE)
        stack->size = 0;
    return problem;
}

static int64_t sys_kill(Process *process, const uint32_t *argument)
{
    if (argument[0] && argument[0] != PROCESS_ID)
        return -ESRCH;
    if (argument[1] > SIGNAL_COUNT)
        return -EINVAL;
    if (argument[1])
        process->pending |= signal_bit((int)argument[1]);
    return 0;
}

static int64_t sys_tgkill(Process *process, const uint32_t *argument)
{
    return sys_kill(process, argument + 1);
}

static int64_t sys_setitimer(Process *process, const uint32_t *argument)
{
    enum { REAL_TIME = 0, MICROSECONDS = 1000000 };
    if (argument[0] != REAL_TIME)
        return -EINVAL;
    uint64_t mhz = process->machine->platform.core.mhz;
    uint64_t now = machine_cycles(process->machine);
    uint64_t interval = process->alarm_interval / mhz;
    uint64_t left = process->alarm == NEVER ? 0 : (MAX(process->alarm, now) - now) / mhz;
    uint32_t timer[] = {interval / MICROSECONDS, interval % MICROSECONDS, left / MICROSECONDS,
                        left % MICROSECONDS};
    int problem = exchange(process, timer, sizeof timer, argument[1], argument[2]);
    process->alarm_interval = ((uint64_t)timer[0] * MICROSECONDS + timer[1]) * mhz;
    left = (uint64_t)timer[2] * MICROSECONDS + timer[3];
    process->alarm = left ? now + left * mhz : NEVER;
    return problem;
}

static int64_t sys_pause(Process *process, const uint32_t *argument G_GNUC_UNUSED)
{
    machine_sleep(process->machine, process->alarm);
    return -EINTR;
}

const SystemCallEntry signal_calls[] = {
    {29, sys_pause},
    {37, sys_kill},
    {104, sys_setitimer},
    {119, sys_sigreturn},
    {173, sys_rt_sigreturn},
    {174, sys_rt_sigaction},
    {175, sys_rt_sigprocmask},
    {186, sys_sigaltstack},
    {238, sys_kill},
    {268, sys_tgkill},
    {0},
};
