/* What the layers need of the ARM and of its C library. */
#pragma once

#include "runtime/heap/plan.h"

#include <stddef.h>

#define INLINE static inline __attribute__((always_inline))
#define OUT_OF_LINE static __attribute__((noinline, unused))

enum { ERROR_NO_MEMORY = 12, ERROR_INVALID = 22 };

#ifdef STATE_ADDRESS
extern Word runtime_state[];
#else /* The file is linked into a program in the ordinary way. */
static Word runtime_state[HEAP_STATE_BYTES / 4];
#endif

#define STATE state_address()

INLINE Address state_address(void)
{
#if defined STATE_ADDRESS && !defined __thumb__ && !defined __pie__ && __ARM_ARCH < 7
    /* The compiler would load it from a literal, which costs every call an access. */
    Address address;
    __asm__("mov %0, %1 & 0xff0000\n"
            ".irp mask, 0xff000000, 0xff00, 0xff\n"
            ".if %c1 & \\mask\n orr %0, %0, %1 & \\mask\n .endif\n"
            ".endr"
            : "=r"(address)
            : "i"(STATE_ADDRESS));
    return address;
#else
    return (Address)runtime_state;
#endif
}

typedef Word __attribute__((may_alias)) AnyWord;

typedef struct __attribute__((may_alias)) {
    Word words[4];
} Burst;

INLINE Word load(Address address)
{
    return *(const AnyWord *)address;
}

INLINE void store(Address address, Word value)
{
    *(AnyWord *)address = value;
}

INLINE void copy(Address to, Address from, Size bytes)
{
    for (; bytes >= sizeof(Burst);
         bytes -= sizeof(Burst), to += sizeof(Burst), from += sizeof(Burst))
        *(Burst *)to = *(const Burst *)from;
    for (; bytes; bytes -= 4, to += 4, from += 4)
        store(to, load(from));
}

INLINE void clear(Address to, Size bytes)
{
    Word zero = 0;
    __asm__("" : "+r"(zero)); /* or the compiler would call memset */
    for (; bytes >= sizeof(Burst); bytes -= sizeof(Burst), to += sizeof(Burst))
        *(Burst *)to = (Burst){{zero, zero, zero, zero}};
    for (; bytes; bytes -= 4, to += 4)
        store(to, zero);
}

void *sbrk(ptrdiff_t bytes);
int *__errno_location(void);
void *_sbrk_r(void *context, ptrdiff_t bytes);

#if HEAP_LINUX
/* r7 may be the compiler's frame pointer, so it is only borrowed. */
OUT_OF_LINE Word system_call(Word number, Word a, Word b, Word c, Word d)
{
    register Word r0 __asm__("r0") = a, r1 __asm__("r1") = b, r2 __asm__("r2") = c;
    register Word r3 __asm__("r3") = d, r4 __asm__("r4") = -1, r5 __asm__("r5") = 0;
    register Word r6 __asm__("r6") = number;
    __asm__ volatile("push {r7}\n mov r7, r6\n svc 0\n pop {r7}"
                     : "+r"(r0)
                     : "r"(r1), "r"(r2), "r"(r3), "r"(r4), "r"(r5), "r"(r6)
                     : "memory");
    return r0;
}
#endif

/* The program's own sbrk() keeps the break right for everyone. Where that is blocked, Linux still
 * has memory elsewhere. */
OUT_OF_LINE HeapSpan system_grow(Size bytes)
{
    if ((ptrdiff_t)bytes < 0)
        return (HeapSpan){0, 0, false};
    Address start =
        (Address)(HEAP_NEWLIB ? _sbrk_r((void *)load(STATE + HEAP_SYSTEM), bytes) : sbrk(bytes));
    if (start != ~0U)
        return (HeapSpan){start, bytes, HEAP_LINUX};
#if HEAP_LINUX
    enum { MMAP = 192, READ_WRITE = 3, PRIVATE_ANONYMOUS = 0x22, LEAST_MAPPING = 1 << 20 };
    bytes = heap_round_up(bytes, LEAST_MAPPING);
    start = system_call(MMAP, 0, bytes, READ_WRITE, PRIVATE_ANONYMOUS);
    if (start % HEAP_SYSTEM_PAGE == 0)
        return (HeapSpan){start, bytes, true};
#endif
    return (HeapSpan){0, 0, false};
}

/* Newlib's errno is the first word of the caller's context. Without a way to glibc's, an sbrk() to
 * below address 0 sets it. */
OUT_OF_LINE Address system_out_of_memory(void)
{
    if (HEAP_NEWLIB)
        store(load(STATE + HEAP_SYSTEM), ERROR_NO_MEMORY);
    else if (HEAP_FINDS_ERRNO)
        *__errno_location() = ERROR_NO_MEMORY;
    else if (HEAP_LINUX && (intptr_t)sbrk(0) > 0)
        sbrk(INTPTR_MIN);
    return 0;
}
