#include "sim/core.h"

#include <string.h>

/* ---- Stopping ---- */

/* Unicorn does not stop at once: it completes the access, and the IT block around it. So the
 * registers are kept as they are now, later stores are dropped, and core_run() goes back. */
static void stop(Core *core, StopKind kind, uint32_t address)
{
    core->stop = (Stop){kind, core->pc, address};
    uc_context_save(core->cpu, core->stopped_registers);
    uc_emu_stop(core->cpu);
}

static void stop_after_instruction(Core *core, StopKind kind)
{
    core->pc = core->next_pc;
    core->it = core->next_it;
    stop(core, kind, core->pc);
}

static void place_cpu(Core *core, uint32_t pc, uint8_t it)
{
    cpu_write(core->cpu, UC_ARM_REG_CPSR,
              cpsr_with_it_state(cpu_read(core->cpu, UC_ARM_REG_CPSR), it));
    cpu_write(core->cpu, UC_ARM_REG_PC, pc | core->thumb);
}

static void go_back_to_stop(Core *core)
{
    uc_context_restore(core->cpu, core->stopped_registers);
    place_cpu(core, core->pc, core->it);
}

void core_step_over(Core *core)
{
    place_cpu(core, core->next_pc, core->next_it);
}

void core_pause_here(Core *core)
{
    stop(core, STOP_PAUSE, core->pc);
}

void core_pause_soon(Core *core)
{
    core->deadline = 0;
}

/* ---- Instructions ---- */

static uint8_t advance_it(uint8_t it)
{
    return it & 7 ? (it & 0xe0) | (it << 1 & 0x1f) : 0;
}

static const Decoded *decode(Core *core, InstructionState state)
{
    Decoded *decoded = code_cache_fill(&core->code, core->memory, core->pc, state);
    if (!decoded) {
        /* Nothing would tell Unicorn if these bytes changed before they became executable. */
        uc_ctl_remove_cache(core->cpu, (uint64_t)core->pc, (uint64_t)core->pc + 2);
        stop(core, STOP_BAD_FETCH, core->pc);
        return NULL;
    }
    core->decodings++;
    decoded->watched = g_hash_table_contains(core->watched, GUINT_TO_POINTER(core->pc));
    return decoded;
}

/* Makes the instruction at `address` the one in progress. Returns NULL if it may not be run. */
static inline const Decoded *begin(Core *core, uint32_t address)
{
    core->pc = address;
    core->it = core->next_it;
    InstructionState state = !core->thumb ? STATE_ARM : core->it ? STATE_THUMB_IN_IT : STATE_THUMB;
    const Decoded *known = code_cache_find(&core->code, address, state);
    return G_LIKELY(known) ? known : decode(core, state);
}

G_ALWAYS_INLINE static inline void execute(Core *core, const Demand *demand, bool passed)
{
    if (core->profiler)
        profiler_step(core->profiler, core->pc | core->thumb, demand->bytes, core->flow,
                      core->pipeline.now, core->data_miss_cycles);
    core->instructions++;
    core->pipeline.now +=
        G_UNLIKELY(core->scratchpad)
            ? scratchpad_fetch(core->scratchpad, &core->icache, core->pc, demand->bytes)
            : cache_access(&core->icache, core->pc, demand->bytes, false);
    if (passed)
        pipeline_issue(&core->pipeline, demand);
    else
        pipeline_skip(&core->pipeline, demand);
    core->flow = passed ? demand->flow : FLOW_NEXT;
    core->next_pc = core->pc + demand->bytes;
    core->next_it = demand->it ? demand->it : advance_it(core->it);
}

/* Unicorn passes over the failed instructions of an IT block without a call. */
static bool catch_up(Core *core, uint32_t address)
{
    while (core->next_it && core->next_pc != address) {
        const Decoded *skipped = begin(core, core->next_pc);
        if (!skipped)
            return false;
        execute(core, &skipped->demand, false);
    }
    return true;
}

static bool condition_passes(const Core *core, const Demand *demand)
{
    if (G_LIKELY(demand->condition == CONDITION_ALWAYS))
        return true;
    if (demand->condition < CONDITION_ALWAYS)
        return cpsr_satisfies(cpu_read(core->cpu, UC_ARM_REG_CPSR), demand->condition);
    bool zero = cpu_get(core->cpu, __builtin_ctz((unsigned)demand->reads)) == 0;
    return zero == (demand->condition == CONDITION_ZERO);
}

/* A jump may have changed the instruction set, or have left a handler as siglongjmp does. */
static void follow_jump(Core *core)
{
    core->thumb = cpu_read(core->cpu, UC_ARM_REG_CPSR) & CPSR_THUMB;
    if (core->handler_depth && cpu_get(core->cpu, CPU_SP) > core->handler_sp)
        core->handler_depth = 0;
}

/* A conversion from fixed point always rounds to nearest, but Unicorn's obeys FPSCR. */
static void suspend_rounding(Core *core)
{
    enum { ROUNDING_MODE = 3 << 22 };
    uint32_t fpscr = cpu_read(core->cpu, UC_ARM_REG_FPSCR);
    core->suspended_rounding = fpscr & ROUNDING_MODE;
    cpu_write(core->cpu, UC_ARM_REG_FPSCR, fpscr ^ core->suspended_rounding);
}

static void resume_rounding(Core *core)
{
    cpu_write(core->cpu, UC_ARM_REG_FPSCR,
              cpu_read(core->cpu, UC_ARM_REG_FPSCR) | core->suspended_rounding);
    core->suspended_rounding = 0;
}

static void on_instruction(uc_engine *cpu G_GNUC_UNUSED, uint64_t address,
                           uint32_t size G_GNUC_UNUSED, void *data)
{
    Core *core = data;
    if (G_UNLIKELY(core->suspended_rounding))
        resume_rounding(core);
    if (core->stop.kind || !catch_up(core, address))
        return;
    if (core->flow >= FLOW_CALL)
        follow_jump(core);
    const Decoded *decoded = begin(core, address);
    if (!decoded)
        return;
    if (G_UNLIKELY(core->pipeline.now >= core->deadline) && !core->it)
        core_pause_here(core);
    else if (G_UNLIKELY(decoded->watched))
        core->on_watch(core->watch_data, address);
    if (core->stop.kind)
        return;

    if (G_UNLIKELY(decoded->is_from_fixed))
        suspend_rounding(core);
    execute(core, &decoded->demand, condition_passes(core, &decoded->demand));
    /* Unicorn takes some of the waiting hints for faults, so it never gets to run one. */
    if (core->flow == FLOW_SLEEP || core->flow == FLOW_YIELD)
        stop_after_instruction(core, core->flow == FLOW_SLEEP ? STOP_SLEEP : STOP_PAUSE);
    else if (core->flow == FLOW_UNMASK && core->pause_on_unmask)
        core_pause_soon(core);
}

static void on_exception(uc_engine *cpu, uint32_t number, void *data)
{
    enum { SVC = 2, PREFETCH_ABORT, DATA_ABORT, BKPT = 7, EXCEPTION_RETURN };
    Core *core = data;
    if (core->stop.kind)
        return;
    switch (number) {
    case SVC: stop_after_instruction(core, STOP_SYSTEM_CALL); break;
    case BKPT: stop(core, STOP_BREAKPOINT, core->pc); break;
    case DATA_ABORT: stop(core, STOP_MISALIGNED, core->pc); break;
    case PREFETCH_ABORT:
    case EXCEPTION_RETURN:
        follow_jump(core);
        core->pc = cpu_get(cpu, CPU_PC);
        core->it = 0;
        stop(core, STOP_BAD_FETCH, core->pc);
        break;
    default: stop(core, STOP_UNDEFINED, core->pc); break;
    }
}

/* ---- Data ---- */

/* Unicorn goes on to read the page as memory, so the device's answer is left there. */
static void read_device(Core *core, uint32_t address, uint64_t issued)
{
    core->bus_time = MAX(core->bus_time, issued + core->platform->device.read_cycles);
    uint32_t value = core->bus.read(core->bus.data, address, &core->bus_time);
    memcpy(core->memory->bytes + address, &value, sizeof value);
    pipeline_stall(&core->pipeline, MAX(core->bus_time, core->pipeline.now) - core->pipeline.now);
}

static void write_device(Core *core, uint32_t address, uint64_t issued, uint32_t value)
{
    const Platform *platform = core->platform;
    core->bus_time = MAX(core->bus_time, issued + platform->device.write_latency);
    core->bus.write(core->bus.data, address, core->bus_time, value);
    uint64_t done = issued + platform->device.write_cycles;
    pipeline_stall(&core->pipeline, MAX(done, core->pipeline.now) - core->pipeline.now);
}

static void access_device(Core *core, uint32_t address, unsigned bytes, bool write, uint64_t value)
{
    value <<= address % 4 * 8;
    for (unsigned offset = 0; offset < address % 4 + bytes; offset += 4, value >>= 32) {
        /* The pipeline has charged this word as it would one of memory. */
        uint64_t issued = core->pipeline.now - core->platform->core.word_cycles;
        if (write)
            write_device(core, (address & ~3U) + offset, issued, value);
        else
            read_device(core, (address & ~3U) + offset, issued);
    }
}

static void announce_store(const Core *core, uint32_t address, unsigned bytes, uint32_t value,
                           bool by_accelerator)
{
    MachineStore store = {.address = address, .bytes = bytes, .by_accelerator = by_accelerator};
    memcpy(&store.old_value, core->memory->bytes + address, bytes);
    memcpy(&store.new_value, &value, bytes);
    core->on_store(core->store_data, &store);
}

static void on_code_changed(void *data, uint32_t address, uint32_t size)
{
    Core *core = data;
    if (core->scratchpad && !scratchpad_note_change(core->scratchpad, address, size))
        return;
    code_cache_forget(&core->code, address, size);
    uc_ctl_remove_cache(core->cpu, (uint64_t)address, (uint64_t)address + size);
}

bool core_store(Core *core, uint32_t address, unsigned bytes, uint64_t value, bool by_accelerator)
{
    void *place = memory_writable(core->memory, address, bytes);
    if (!place)
        return false;
    for (unsigned offset = 0; core->on_store && offset < bytes; offset += 4)
        announce_store(core, address + offset, MIN(bytes, 4), value >> 8 * offset, by_accelerator);
    memcpy(place, &value, bytes);
    return true;
}

static void on_access(uc_engine *cpu G_GNUC_UNUSED, uc_mem_type type, uint64_t address, int size,
                      int64_t value, void *data)
{
    Core *core = data;
    unsigned bytes = (unsigned)size;
    bool write = type == UC_MEM_WRITE;
    if (G_UNLIKELY(core->stop.kind))
        return;
    if (G_UNLIKELY(core->echoes)) {
        core->echoes--;
        return;
    }
    /* A load across two pages is reported again as two aligned loads. */
    if (G_UNLIKELY(address % PAGE_BYTES + bytes > PAGE_BYTES) && !write)
        core->echoes = 2;

    uint32_t last = address + bytes - 1;
    unsigned first_page = memory_page(core->memory, address);
    unsigned both_pages = first_page & memory_page(core->memory, last);
    if (write ? core_store(core, address, bytes, (uint64_t)value, false) : both_pages & PAGE_READ) {
        uint32_t wait =
            G_UNLIKELY(core->scratchpad)
                ? scratchpad_access(core->scratchpad, &core->dcache, address, bytes, write)
                : cache_access(&core->dcache, address, bytes, write);
        if (core->profiler)
            profiler_access(core->profiler, address);
        if (wait) {
            pipeline_stall(&core->pipeline, wait);
            core->data_miss_cycles += wait;
        }
    } else if (both_pages & PAGE_DEVICE) {
        access_device(core, address, bytes, write, (uint64_t)value);
    } else {
        bool starts_well = first_page & (write ? PAGE_WRITE : PAGE_READ);
        stop(core, write ? STOP_BAD_STORE : STOP_BAD_LOAD,
             starts_well ? last & ~(PAGE_BYTES - 1U) : address);
    }
}

/* ---- The core as a whole ---- */

static void adopt_cpu(Core *core, uc_engine *cpu)
{
    core->cpu = cpu;
    core->decodings = 0;
    /* A range that ends before it starts means every address. */
    uc_hook hook;
    uc_hook_add(cpu, &hook, UC_HOOK_CODE, on_instruction, core, 1, 0);
    uc_hook_add(cpu, &hook, UC_HOOK_MEM_READ | UC_HOOK_MEM_WRITE, on_access, core, 1, 0);
    uc_hook_add(cpu, &hook, UC_HOOK_INTR, on_exception, core, 1, 0);
}

/* Unicorn never reuses the room of a translation that is out of date, and crashes once it has
 * filled a gigabyte. Paging makes such translations without end, so it gets a fresh start now and
 * then. */
static void renew_cpu(Core *core)
{
    enum { MAX_DECODINGS = 200000 };
    uc_engine *cpu = core->scratchpad && core->decodings > MAX_DECODINGS
                         ? cpu_open(core->architecture, core->memory->bytes, NULL)
                         : NULL;
    if (!cpu)
        return;
    uc_context_save(core->cpu, core->stopped_registers);
    uc_context_restore(cpu, core->stopped_registers);
    uc_close(core->cpu);
    adopt_cpu(core, cpu);
}

Core *core_new(const ImageArchitecture *architecture, const Platform *platform, Memory *memory,
               GError **error)
{
    uc_engine *cpu = cpu_open(architecture, memory->bytes, error);
    if (!cpu)
        return NULL;
    Core *core = g_new0(Core, 1);
    core->architecture = architecture;
    core->memory = memory;
    core->platform = platform;
    core->watched = g_hash_table_new(NULL, NULL);
    pipeline_init(&core->pipeline, platform);
    cache_init(&core->icache, &platform->icache, platform);
    cache_init(&core->dcache, &platform->dcache, platform);
    code_cache_init(&core->code);
    uc_context_alloc(cpu, &core->stopped_registers);
    memory->code_changed = on_code_changed;
    memory->code_data = core;
    adopt_cpu(core, cpu);
    return core;
}

void core_free(Core *core)
{
    uc_context_free(core->stopped_registers);
    uc_close(core->cpu);
    code_cache_clear(&core->code);
    cache_clear(&core->icache);
    cache_clear(&core->dcache);
    g_hash_table_unref(core->watched);
    g_clear_pointer(&core->profiler, profiler_free);
    g_free(core);
}

Stop core_run(Core *core)
{
    renew_cpu(core);
    uint32_t cpsr = cpu_read(core->cpu, UC_ARM_REG_CPSR);
    core->thumb = cpsr & CPSR_THUMB;
    core->pc = core->next_pc = cpu_get(core->cpu, CPU_PC);
    core->it = core->next_it = core->thumb ? cpsr_it_state(cpsr) : 0;
    core->echoes = 0;
    core->stop.kind = STOP_NONE;

    /* No instruction is at an odd address, so the run has no end of its own. */
    uc_emu_start(core->cpu, core->pc | core->thumb, UINT32_MAX, 0, 0);
    if (!core->stop.kind)
        stop(core, STOP_UNDEFINED, core->pc);
    go_back_to_stop(core);
    return core->stop;
}

void core_watch(Core *core, uint32_t address)
{
    g_hash_table_add(core->watched, GUINT_TO_POINTER(address));
    code_cache_forget(&core->code, address, 1);
}

void core_registers(const Core *core, MachineRegisters *registers)
{
    cpu_save(core->cpu, registers);
    registers->r[CPU_PC] = core->pc;
    registers->tls = cpu_read(core->cpu, UC_ARM_REG_C13_C0_3);
    registers->cpsr = cpsr_with_it_state(registers->cpsr, core->it) & CPSR_PROGRAM_BITS;
}

void core_enter_handler(Core *core)
{
    if (core->handler_depth++ == 0)
        core->handler_sp = cpu_get(core->cpu, CPU_SP);
    if (core->profiler)
        profiler_enter_handler(core->profiler, core->flow);
    core->flow = FLOW_NEXT;
}

void core_leave_handler(Core *core)
{
    if (core->handler_depth)
        core->handler_depth--;
    if (core->profiler)
        core->flow = profiler_leave_handler(core->profiler);
}
