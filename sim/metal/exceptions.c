/* Follows sections B1.5 and B3.3 of the ARMv7-M Architecture Reference Manual. */
#include "sim/metal/exceptions.h"

#include <string.h>

#define SYST_CSR 0xe000e010
#define SYST_RVR 0xe000e014
#define SYST_CVR 0xe000e018
#define ICSR 0xe000ed04
#define VTOR 0xe000ed08
#define EXC_RETURN 0xffffffe0 /* and these bits: */
enum { RETURN_TO_THREAD = 0x9, RETURN_ON_PSP = 0x4, RETURN_BASIC_FRAME = 0x10 };

enum { SVCALL = 11, PENDSV = 14, SYSTICK = 15 };
enum { TICK_ENABLE = 1, TICK_INTERRUPT = 2, TICK_SETTINGS = 7, TICK_COUNTED = 1 << 16 };
enum { ICSR_SET_SYSTICK = 1 << 26, ICSR_SET_PENDSV = 1 << 28 };
enum { CONTROL_UNPRIVILEGED = 1, CONTROL_PSP = 2 };
enum { XPSR_PADDED = 1 << 9, XPSR_THUMB = 1 << 24 };

typedef struct {
    uint32_t r[4], ip, lr, pc, xpsr;
    uint32_t s[16], fpscr, reserved; /* only in an extended frame */
} Frame;

static size_t frame_bytes(bool extended)
{
    return extended ? sizeof(Frame) : offsetof(Frame, s);
}

/* ---- SysTick, which counts the core's cycles ---- */

static bool is_counting(const Exceptions *exceptions)
{
    return exceptions->tick_control & TICK_ENABLE && exceptions->tick_reload;
}

static void restart_count(Exceptions *exceptions)
{
    exceptions->next_tick = machine_cycles(exceptions->machine) + exceptions->tick_reload + 1;
}

static void count_to_now(Exceptions *exceptions)
{
    uint64_t now = machine_cycles(exceptions->machine);
    if (!is_counting(exceptions) || now < exceptions->next_tick)
        return;
    uint64_t period = exceptions->tick_reload + 1;
    exceptions->next_tick = now + period - (now - exceptions->next_tick) % period;
    exceptions->tick_control |= TICK_COUNTED;
    if (exceptions->tick_control & TICK_INTERRUPT)
        exceptions->pending |= 1U << SYSTICK;
}

uint32_t exceptions_read(Exceptions *exceptions, uint32_t address)
{
    count_to_now(exceptions);
    uint32_t control = exceptions->tick_control;
    uint64_t left = exceptions->next_tick - machine_cycles(exceptions->machine);
    switch (address) {
    case SYST_CSR: exceptions->tick_control &= ~TICK_COUNTED; return control;
    case SYST_RVR: return exceptions->tick_reload;
    case SYST_CVR: return is_counting(exceptions) ? left % (exceptions->tick_reload + 1) : 0;
    case ICSR: return exceptions->active;
    case VTOR: return exceptions->vector_table;
    default: return 0;
    }
}

void exceptions_write(Exceptions *exceptions, uint32_t address, uint32_t value)
{
    count_to_now(exceptions);
    bool was_counting = is_counting(exceptions);
    switch (address) {
    case SYST_CSR:
        exceptions->tick_control =
            (exceptions->tick_control & TICK_COUNTED) | (value & TICK_SETTINGS);
        break;
    case SYST_RVR: exceptions->tick_reload = value & 0xffffff; break;
    case SYST_CVR: exceptions->tick_control &= ~TICK_COUNTED; break;
    case ICSR:
        exceptions->pending |= (value & ICSR_SET_PENDSV ? 1U << PENDSV : 0) |
                               (value & ICSR_SET_SYSTICK ? 1U << SYSTICK : 0);
        break;
    case VTOR: exceptions->vector_table = value & ~0x7fU; break;
    default: return;
    }
    if (!was_counting || address == SYST_CVR)
        restart_count(exceptions);
    core_pause_soon(exceptions->machine->core);
}

/* ---- Entry and return ---- */

/* Moving a frame takes as long as its words and a jump. */
static void charge_frame(Machine *machine, size_t bytes)
{
    machine->core->pipeline.now +=
        bytes / 4 * machine->platform.core.word_cycles + machine->platform.core.branch_penalty;
}

static Frame save_frame(uc_engine *cpu)
{
    MachineRegisters registers;
    cpu_save(cpu, &registers);
    Frame frame = {
        .ip = registers.r[CPU_IP],
        .lr = registers.r[CPU_LR],
        .pc = registers.r[CPU_PC],
        .xpsr = (registers.cpsr & (CPSR_FLAGS | CPSR_IT)) | XPSR_THUMB |
                (registers.r[CPU_SP] & 4 ? XPSR_PADDED : 0),
        .fpscr = registers.fpscr,
    };
    memcpy(frame.r, registers.r, sizeof frame.r);
    memcpy(frame.s, registers.d, sizeof frame.s);
    return frame;
}

static void restore_frame(uc_engine *cpu, const Frame *frame, bool extended)
{
    MachineRegisters registers;
    cpu_save(cpu, &registers);
    memcpy(registers.r, frame->r, sizeof frame->r);
    registers.r[CPU_IP] = frame->ip;
    registers.r[CPU_SP] += frame_bytes(extended) + (frame->xpsr & XPSR_PADDED ? 4 : 0);
    registers.r[CPU_LR] = frame->lr;
    registers.r[CPU_PC] = frame->pc;
    registers.cpsr = frame->xpsr | CPSR_THUMB;
    if (extended) {
        memcpy(registers.d, frame->s, sizeof frame->s);
        registers.fpscr = frame->fpscr;
    }
    cpu_restore(cpu, &registers);
}

static void enter(Exceptions *exceptions, uint32_t number)
{
    Machine *machine = exceptions->machine;
    uc_engine *cpu = machine->core->cpu;
    bool extended = machine->architecture.has_vfp;
    Frame frame = save_frame(cpu);
    uint32_t sp = (cpu_get(cpu, CPU_SP) & ~7U) - frame_bytes(extended);
    uint32_t handler;
    if (!machine_load(machine, exceptions->vector_table + 4 * number, 4, &handler) ||
        !address_is_thumb(handler)) {
        machine_kill(machine, SIGSEGV,
                     "SIGSEGV: an exception without a handler in the vector table");
        return;
    }
    if (!memory_put(&machine->memory, sp, &frame, frame_bytes(extended))) {
        machine_kill(machine, SIGSEGV, "SIGSEGV: no stack left for an exception");
        return;
    }

    bool on_psp = cpu_read(cpu, UC_ARM_REG_CONTROL) & CONTROL_PSP;
    cpu_set(cpu, CPU_SP, sp);
    cpu_write(cpu, UC_ARM_REG_IPSR, number); /* which also switches to the main stack */
    cpu_set(cpu, CPU_LR,
            EXC_RETURN | RETURN_TO_THREAD | (on_psp ? RETURN_ON_PSP : 0) |
                (extended ? 0 : RETURN_BASIC_FRAME));
    cpu_jump(cpu, handler);
    exceptions->active = number;
    exceptions->pending &= ~(1U << number);
    charge_frame(machine, frame_bytes(extended));
    core_enter_handler(machine->core);
}

static void leave(Exceptions *exceptions, uint32_t exc_return)
{
    Machine *machine = exceptions->machine;
    uc_engine *cpu = machine->core->cpu;
    /* Only a privileged thread can choose its stack, so its privilege is taken away last. */
    uint32_t unprivileged = cpu_read(cpu, UC_ARM_REG_CONTROL) & CONTROL_UNPRIVILEGED;
    cpu_write(cpu, UC_ARM_REG_CONTROL, 0);
    cpu_write(cpu, UC_ARM_REG_IPSR, 0);
    cpu_write(cpu, UC_ARM_REG_CONTROL,
              unprivileged | (exc_return & RETURN_ON_PSP ? CONTROL_PSP : 0));

    bool extended = !(exc_return & RETURN_BASIC_FRAME);
    Frame frame;
    if (!memory_get(&machine->memory, cpu_get(cpu, CPU_SP), &frame, frame_bytes(extended))) {
        machine_kill(machine, SIGSEGV, "SIGSEGV: return from an exception without its frame");
        return;
    }
    restore_frame(cpu, &frame, extended);
    exceptions->active = 0;
    charge_frame(machine, frame_bytes(extended));
    core_leave_handler(machine->core);
}

bool exceptions_handle(Exceptions *exceptions, Stop stop)
{
    if (stop.kind == STOP_SYSTEM_CALL && !exceptions->active)
        enter(exceptions, SVCALL);
    else if (stop.kind == STOP_BAD_FETCH && stop.pc >= EXC_RETURN && exceptions->active)
        leave(exceptions, stop.pc);
    else
        return false;
    return true;
}

uint64_t exceptions_next(Exceptions *exceptions)
{
    count_to_now(exceptions);
    if (exceptions->pending)
        return machine_cycles(exceptions->machine);
    return is_counting(exceptions) && exceptions->tick_control & TICK_INTERRUPT
               ? exceptions->next_tick
               : NEVER;
}

uint64_t exceptions_deliver(Exceptions *exceptions)
{
    Core *core = exceptions->machine->core;
    uint64_t next = exceptions_next(exceptions);
    core->pause_on_unmask = exceptions->pending && !exceptions->active;
    if (!core->pause_on_unmask)
        return exceptions->active ? NEVER : next;
    if (!cpu_read(core->cpu, UC_ARM_REG_PRIMASK) && !cpu_read(core->cpu, UC_ARM_REG_BASEPRI) &&
        !cpu_read(core->cpu, UC_ARM_REG_FAULTMASK))
        enter(exceptions, g_bit_nth_lsf(exceptions->pending, -1));
    return NEVER;
}
