#include "sim/scratchpad/pager.h"

#include "sim/core.h"

#include <string.h>

/* The system's memory has the code, then a branch to itself at which the core stops, then a stack.
 */
enum { SYSTEM_BYTES = SPM_SYSTEM_WINDOW - SPM_SYSTEM_CODE, CPSR_ABORT_MODE = 0xd7 };
#define RETURN_ADDRESS (SPM_SYSTEM_CODE + SYSTEM_BYTES / 2)
#define BRANCH_TO_SELF 0xeafffffe
enum { MAX_HANDLER_CYCLES = 1 << 30 };

struct Pager {
    Scratchpad *scratchpad;
    Platform platform; /* without caches */
    Memory memory;
    Core *core;
    uint32_t start, vector, sp;
};

static uint32_t read_register(void *data, uint32_t address, uint64_t *time G_GNUC_UNUSED)
{
    return scratchpad_read(((Pager *)data)->scratchpad, address % SPM_REGISTER_BYTES);
}

static void write_register(void *data, uint32_t address, uint64_t time G_GNUC_UNUSED,
                           uint32_t value)
{
    Pager *pager = data;
    pipeline_stall(&pager->core->pipeline,
                   scratchpad_write(pager->scratchpad, address % SPM_REGISTER_BYTES, value));
}

static void on_return(void *core, uint32_t address G_GNUC_UNUSED)
{
    core_pause_here(core);
}

static bool load(Pager *pager, const Image *handler, GError **error)
{
    const ImageSection *text = image_section_named(handler, ".text");
    const ImageSymbol *start = image_symbol_named(handler, "spm_start");
    if (!start || !text || !text->data || text->address != SPM_SYSTEM_CODE ||
        text->size > SYSTEM_BYTES / 2)
        return fail(error, "the page-fault handler is damaged; run `binhls spm` again");
    pager->start = start->address;
    if (!memory_init(&pager->memory, error))
        return false;
    memcpy(pager->memory.bytes + SPM_SYSTEM_CODE, text->data, text->size);
    memcpy(pager->memory.bytes + RETURN_ADDRESS, &(uint32_t){BRANCH_TO_SELF}, 4);
    pager->core = core_new(image_architecture(handler), &pager->platform, &pager->memory, error);
    return pager->core &&
           memory_map(&pager->memory, SPM_SYSTEM_CODE, SYSTEM_BYTES, PAGE_ALL, error) &&
           memory_map(&pager->memory, SPM_SYSTEM_REGISTERS, SPM_REGISTER_BYTES, PAGE_DEVICE, error);
}

Pager *pager_new(Scratchpad *scratchpad, const Image *handler, GError **error)
{
    Pager *pager = g_new0(Pager, 1);
    pager->scratchpad = scratchpad;
    pager->platform = *scratchpad->platform;
    pager->platform.icache.size = pager->platform.dcache.size = 0;
    if (!load(pager, handler, error)) {
        pager_free(pager);
        return NULL;
    }
    pager->core->scratchpad = scratchpad;
    pager->core->bus = (Bus){read_register, write_register, pager};
    pager->core->on_watch = on_return;
    pager->core->watch_data = pager->core;
    core_watch(pager->core, RETURN_ADDRESS);
    scratchpad->system = &pager->memory;
    return pager;
}

void pager_free(Pager *pager)
{
    g_clear_pointer(&pager->core, core_free);
    memory_clear(&pager->memory);
    g_free(pager);
}

static uint32_t run(Pager *pager, uint32_t pc, uint32_t sp, uint32_t lr)
{
    Core *core = pager->core;
    uint64_t before = core->pipeline.now;
    cpu_write(core->cpu, UC_ARM_REG_CPSR, CPSR_ABORT_MODE);
    cpu_write(core->cpu, UC_ARM_REG_SPSR, CPSR_ABORT_MODE);
    cpu_set(core->cpu, CPU_SP, sp);
    cpu_set(core->cpu, CPU_LR, lr);
    cpu_jump(core->cpu, pc);
    core->deadline = before + MAX_HANDLER_CYCLES;
    Stop stop = core_run(core);
    if (stop.kind != STOP_PAUSE || stop.pc != RETURN_ADDRESS)
        machine_fail(pager->scratchpad->machine, "the page-fault handler stopped at 0x%08x",
                     stop.pc);
    return core->pipeline.now - before;
}

uint32_t pager_start(Pager *pager, uint32_t bias, uint32_t sp)
{
    uc_engine *cpu = pager->core->cpu;
    cpu_set(cpu, 0, bias);
    cpu_set(cpu, 1, sp);
    uint32_t cycles = run(pager, pager->start, SPM_SYSTEM_WINDOW, RETURN_ADDRESS);
    pager->vector = cpu_get(cpu, 0);
    pager->sp = cpu_get(cpu, 1);
    return cycles;
}

/* Besides the handler, a fault costs the aborted instruction and the branch at the vector. */
uint32_t pager_fault(Pager *pager)
{
    uint32_t jump = pager->platform.core.alu_cycles + pager->platform.core.branch_penalty;
    return 2 * jump + run(pager, pager->vector, pager->sp, RETURN_ADDRESS + 4);
}

const Cache *pager_traffic(const Pager *pager, bool of_data)
{
    return of_data ? &pager->core->dcache : &pager->core->icache;
}
