/* The page-fault handler of the mmu mode, and what the system's loader runs to set it up. Both are
 * privileged, and see the whole scratchpad through the window.
 *
 * The includer defines CODE_START and CODE_PAGES for the paged code, STACK_DEPTH and STACK_PAGES
 * for the paged part of the stack, and UNCACHED as the start and end of each such range. The size
 * of the scratchpad is read at run time. */
#include "runtime/spm/controller.h"

#include <stdint.h>

#pragma GCC optimize("Os")
#pragma GCC visibility push(hidden)

#define REGISTER(offset) (((volatile uint32_t *)SPM_SYSTEM_REGISTERS)[(offset) / 4])

enum { PAGES = CODE_PAGES + STACK_PAGES };

/* An instruction may lie in two pages and reach two more. */
enum { CODE_FRAMES = 2, STACK_FRAMES = 4 };

/* The scratchpad begins with this. The handler's code follows, then `owners`, then the frames. */
typedef struct {
    uint32_t stack[10];
    uint32_t bases[2]; /* of the code and of the stack: where the page with index 0 would be */
    uint8_t *owners;   /* for each frame, one more than the index of its page, or 0 */
    uint8_t next, first, last;
    uint8_t table[PAGES + 1];
} Pager;

#define PAGER ((Pager *)SPM_SYSTEM_WINDOW)

extern const uint8_t fault_start[], fault_end[];
__asm__(".pushsection .text.fault, \"ax\"\n.balign 4\nfault_start:\n.popsection\n"
        ".pushsection .text.fault_end, \"ax\"\n.balign 4\nfault_end:\n.popsection");

__attribute__((always_inline)) static inline void copy(unsigned page, unsigned frame, unsigned way)
{
    REGISTER(SPM_COPY_ADDRESS) = PAGER->bases[page >= CODE_PAGES] + page * SPM_PAGE_BYTES;
    REGISTER(SPM_COPY_OFFSET) = frame * SPM_PAGE_BYTES;
    REGISTER(way) = SPM_PAGE_BYTES;
}

__attribute__((interrupt("ABORT"), section(".text.fault"))) void spm_fault(void)
{
    unsigned frame = PAGER->next;
    PAGER->next = frame == PAGER->last ? PAGER->first : frame + 1;
    uint8_t *owner = PAGER->owners + frame;
    if (*owner) {
        unsigned old = *owner - 1;
        PAGER->table[old] = 0;
        REGISTER(SPM_FORGET) = frame;
        if (STACK_PAGES && old >= CODE_PAGES)
            copy(old, frame, SPM_COPY_OUT);
    }
    unsigned page = REGISTER(SPM_FAULT);
    copy(page, frame, SPM_COPY_IN);
    PAGER->table[page] = frame;
    *owner = page + 1;
}

static void set_range(unsigned range, uint32_t start, uint32_t end)
{
    REGISTER(SPM_RANGES + 8 * range) = start;
    REGISTER(SPM_RANGES + 8 * range + 4) = end;
}

/* Takes the program's load bias and first sp. Returns the handler's address, and its sp in the
 * upper half. What does not get enough frames stays in external memory. */
uint64_t spm_start(uint32_t bias, uint32_t sp)
{
    static const uint32_t uncached[] = {UNCACHED 0, 0};
    for (unsigned i = 0; uncached[2 * i + 1]; i++)
        set_range(SPM_RANGE_UNCACHED + i, uncached[2 * i] + bias, uncached[2 * i + 1] + bias);

    uint32_t size = REGISTER(SPM_SIZE);
    uint32_t frames = size / SPM_PAGE_BYTES;
    uint32_t code_bytes = fault_end - fault_start;
    uint32_t own_bytes = sizeof(Pager) + code_bytes + frames;
    uint32_t first = (own_bytes + SPM_PAGE_BYTES - 1) / SPM_PAGE_BYTES;
    if (frames < first + CODE_FRAMES)
        return 0;
    set_range(SPM_RANGE_WINDOW, SPM_SYSTEM_WINDOW, SPM_SYSTEM_WINDOW + size);
    for (uint32_t at = 0; at < own_bytes; at += 4)
        *(volatile uint32_t *)(SPM_SYSTEM_WINDOW + at) = 0;
    REGISTER(SPM_COPY_ADDRESS) = (uint32_t)fault_start;
    REGISTER(SPM_COPY_OFFSET) = sizeof(Pager);
    REGISTER(SPM_COPY_IN) = code_bytes;

    uint32_t code = CODE_START + bias;
    uint32_t stack = ((sp + SPM_PAGE_BYTES - 1) & -SPM_PAGE_BYTES) - STACK_DEPTH;
    PAGER->bases[0] = code;
    PAGER->bases[1] = stack - CODE_PAGES * SPM_PAGE_BYTES;
    PAGER->owners = (uint8_t *)(PAGER + 1) + code_bytes;
    PAGER->next = PAGER->first = first;
    PAGER->last = frames - 1;
    REGISTER(SPM_TABLE) = (uint32_t)PAGER->table - SPM_SYSTEM_WINDOW;
    set_range(SPM_RANGE_CODE, code, code + CODE_PAGES * SPM_PAGE_BYTES);
    if (frames >= first + STACK_FRAMES)
        set_range(SPM_RANGE_STACK, stack, stack + STACK_PAGES * SPM_PAGE_BYTES);
    return (uint64_t)(uint32_t)PAGER->bases << 32 | (uint32_t)(PAGER + 1);
}
