/* A single-threaded Linux process. It has files, memory, signals and a clock, but no network, and
 * it cannot start a thread or another process. */
#pragma once

#include "sim/system.h"

enum { LINUX_PAGE_BYTES = 4096, PROCESS_ID = 100, USER_ID = 1000, SIGNAL_COUNT = 64 };

/* The address space. */
#define PIE_BIAS 0x00400000U
#define MAPPINGS_START 0x40000000U
#define STACK_TOP 0xbf000000U
#define STACK_BYTES 0x00800000U
#define MAPPINGS_END (STACK_TOP - 2 * STACK_BYTES)
#define KUSER_PAGE 0xffff0000U
#define SIGRETURN_CODE (KUSER_PAGE + 0x500)
#define RT_SIGRETURN_CODE (KUSER_PAGE + 0x508)

/* These two are laid out as their system calls take them. */
typedef struct {
    uint32_t handler, flags, restorer;
    uint32_t mask[2];
} SignalAction;

typedef struct {
    uint32_t base, flags, size;
} SignalStack;

typedef struct {
    Machine *machine;
    Memory *memory;
    Files *files;
    uc_engine *cpu;

    uint32_t heap_start, heap_end;
    uint32_t controller; /* where the registers of the scratchpad's are mapped, or 0 */

    SignalAction actions[SIGNAL_COUNT + 1];
    SignalStack signal_stack;
    uint64_t blocked, pending;      /* bit n - 1 for signal n */
    uint64_t alarm, alarm_interval; /* in cycles */
    uint64_t open_handlers;         /* that have been entered, and have not returned */
} Process;

/* Takes r0 to r5. Returns the new r0, which is a negated errno on failure. */
typedef int64_t SystemCall(Process *process, const uint32_t *argument);

typedef struct {
    uint32_t number;
    SystemCall *call;
} SystemCallEntry;

/* Each ends with an empty entry. */
extern const SystemCallEntry file_calls[], path_calls[], memory_calls[], process_calls[],
    time_calls[], signal_calls[];

static inline uint64_t page_ceiling(uint64_t address)
{
    return (address + LINUX_PAGE_BYTES - 1) & ~(uint64_t)(LINUX_PAGE_BYTES - 1);
}

/* Copies a result to the program. Returns 0 or -EFAULT. */
int process_put(Process *process, uint32_t address, const void *bytes, size_t size);

bool process_load(Process *process, GError **error);

/* The lowest free place for a mapping, or 0. */
uint32_t process_find_room(const Process *process, uint64_t size);

bool signals_are_handled(const Process *process, int signal);
void signals_fault(Process *process, Stop stop);
void signals_deliver(Process *process); /* all that are due */
