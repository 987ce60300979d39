#include "sim/cpu.h"

#include "sim/memory.h"

static int choose_model(const ImageArchitecture *architecture)
{
    if (architecture->profile != 'M')
        return UC_CPU_ARM_CORTEX_A15;
    if (architecture->version >= 8)
        return UC_CPU_ARM_CORTEX_M33;
    return architecture->has_thumb2 ? UC_CPU_ARM_CORTEX_M7 : UC_CPU_ARM_CORTEX_M0;
}

static bool drop_store(uc_engine *cpu G_GNUC_UNUSED, uc_mem_type type G_GNUC_UNUSED,
                       uint64_t address G_GNUC_UNUSED, int size G_GNUC_UNUSED,
                       int64_t value G_GNUC_UNUSED, void *data G_GNUC_UNUSED)
{
    return true;
}

uc_engine *cpu_open(const ImageArchitecture *architecture, void *memory, GError **error)
{
    /* UC_MODE_MCLASS would override the model. */
    uc_engine *cpu = NULL;
    uc_err status =
        uc_open(UC_ARCH_ARM, architecture->profile == 'M' ? UC_MODE_THUMB : UC_MODE_ARM, &cpu);
    if (status == UC_ERR_OK)
        status = uc_ctl_set_cpu_model(cpu, choose_model(architecture));
    if (status == UC_ERR_OK)
        status = uc_mem_map_ptr(cpu, 0, MEMORY_BYTES, UC_PROT_ALL, memory);
    if (status == UC_ERR_OK)
        status = uc_mem_protect(cpu, 0, MEMORY_BYTES, UC_PROT_READ | UC_PROT_EXEC);
    if (status == UC_ERR_OK)
        status = uc_hook_add(cpu, &(uc_hook){0}, UC_HOOK_MEM_WRITE_PROT, drop_store, NULL, 1, 0);
    if (status != UC_ERR_OK) {
        g_clear_pointer(&cpu, uc_close);
        fail(error, "Unicorn does not start: %s", uc_strerror(status));
        return NULL;
    }
    cpu_enable_floats(cpu);
    return cpu;
}

void cpu_write(uc_engine *cpu, int name, uint32_t value)
{
    uc_reg_write(cpu, name, &value);
}

static int register_name(unsigned number)
{
    static const int last[] = {UC_ARM_REG_SP, UC_ARM_REG_LR, UC_ARM_REG_PC};
    return number < CPU_SP ? UC_ARM_REG_R0 + (int)number : last[number - CPU_SP];
}

uint32_t cpu_get(uc_engine *cpu, unsigned number)
{
    return cpu_read(cpu, register_name(number));
}

void cpu_set(uc_engine *cpu, unsigned number, uint32_t value)
{
    if (number == CPU_PC)
        value = address_of_bytes(value) | !!(cpu_read(cpu, UC_ARM_REG_CPSR) & CPSR_THUMB);
    cpu_write(cpu, register_name(number), value);
}

void cpu_jump(uc_engine *cpu, CodeAddress address)
{
    cpu_write(cpu, UC_ARM_REG_CPSR, cpu_read(cpu, UC_ARM_REG_CPSR) & ~CPSR_IT);
    cpu_write(cpu, UC_ARM_REG_PC, address);
}

void cpu_enable_floats(uc_engine *cpu)
{
    cpu_write(cpu, UC_ARM_REG_FPEXC, 1U << 30);
}

void cpu_save_floats(uc_engine *cpu, MachineRegisters *registers)
{
    registers->fpscr = cpu_read(cpu, UC_ARM_REG_FPSCR);
    for (unsigned i = 0; i < G_N_ELEMENTS(registers->d); i++)
        uc_reg_read(cpu, UC_ARM_REG_D0 + (int)i, &registers->d[i]);
}

void cpu_restore_floats(uc_engine *cpu, const MachineRegisters *registers)
{
    cpu_write(cpu, UC_ARM_REG_FPSCR, registers->fpscr);
    for (unsigned i = 0; i < G_N_ELEMENTS(registers->d); i++)
        uc_reg_write(cpu, UC_ARM_REG_D0 + (int)i, &registers->d[i]);
}

void cpu_save(uc_engine *cpu, MachineRegisters *registers)
{
    *registers = (MachineRegisters){.cpsr = cpu_read(cpu, UC_ARM_REG_CPSR)};
    for (unsigned i = 0; i < G_N_ELEMENTS(registers->r); i++)
        registers->r[i] = cpu_get(cpu, i);
    cpu_save_floats(cpu, registers);
}

void cpu_restore(uc_engine *cpu, const MachineRegisters *registers)
{
    uint32_t system_bits = cpu_read(cpu, UC_ARM_REG_CPSR) & ~CPSR_PROGRAM_BITS;
    cpu_write(cpu, UC_ARM_REG_CPSR, system_bits | (registers->cpsr & CPSR_PROGRAM_BITS));
    for (unsigned i = 0; i < G_N_ELEMENTS(registers->r); i++)
        cpu_set(cpu, i, registers->r[i]);
    cpu_restore_floats(cpu, registers);
}

uint8_t cpsr_it_state(uint32_t cpsr)
{
    return (cpsr >> 8 & 0xfc) | (cpsr >> 25 & 3);
}

uint32_t cpsr_with_it_state(uint32_t cpsr, uint8_t it)
{
    return (cpsr & ~CPSR_IT) | (it & 0xfcU) << 8 | (it & 3U) << 25;
}

bool cpsr_satisfies(uint32_t cpsr, unsigned condition)
{
    /* For each even condition, the values of NZCV that meet it. The odd ones are the opposites. */
    enum { N = 0xff00, Z = 0xf0f0, C = 0xcccc, V = 0xaaaa };
    static const int holds[] = {Z, C, N, V, C & ~Z, ~(N ^ V), ~(N ^ V) & ~Z, ~0};
    return (((unsigned)holds[condition / 2] >> (cpsr >> 28)) ^ condition) & 1;
}
