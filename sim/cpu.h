/* Unicorn's registers. Every profile's status is shown in the layout of the A profile's CPSR. */
#pragma once

#include "sim/machine.h"

#include <unicorn/unicorn.h>

enum { CPU_IP = 12, CPU_SP, CPU_LR, CPU_PC };
enum { CPSR_USER_MODE = 0x10, CPSR_THUMB = 1 << 5, CPSR_IT = 0x0600fc00 };
#define CPSR_FLAGS 0xf80f0000 /* N, Z, C, V, Q and GE */
#define CPSR_PROGRAM_BITS (CPSR_FLAGS | CPSR_IT | CPSR_THUMB)

/* A core with VFP on, which reads and runs all 4 GB of `memory` but drops its stores: they are for
 * a write hook to make. That is several times faster, because Unicorn would search for code to
 * invalidate at every one, and it lets a store be refused. */
uc_engine *cpu_open(const ImageArchitecture *architecture, void *memory, GError **error);

/* By Unicorn's name for the register. */
static inline uint32_t cpu_read(uc_engine *cpu, int name)
{
    uint32_t value;
    uc_reg_read(cpu, name, &value);
    return value;
}

void cpu_write(uc_engine *cpu, int name, uint32_t value);

/* r0 to r15. Setting pc leaves the instruction set as it is. */
uint32_t cpu_get(uc_engine *cpu, unsigned number);
void cpu_set(uc_engine *cpu, unsigned number, uint32_t value);

/* As `bx` does, but from anywhere: also leaves an IT block. */
void cpu_jump(uc_engine *cpu, CodeAddress address);

void cpu_save(uc_engine *cpu, MachineRegisters *registers);
void cpu_restore(uc_engine *cpu, const MachineRegisters *registers);

/* The floating-point part of those alone. VFP is off in a core that cpu_open did not make. */
void cpu_enable_floats(uc_engine *cpu);
void cpu_save_floats(uc_engine *cpu, MachineRegisters *registers);
void cpu_restore_floats(uc_engine *cpu, const MachineRegisters *registers);

uint8_t cpsr_it_state(uint32_t cpsr);
uint32_t cpsr_with_it_state(uint32_t cpsr, uint8_t it);
bool cpsr_satisfies(uint32_t cpsr, unsigned condition);
