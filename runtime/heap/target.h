/* What the layers need of the ARM and of its C library. */
#pragma once

#include "runtime/heap/plan.h"

#include <stddef.h>

#define INLINE static inline __attribute__((always_inline))
#define OUT_OF_LINE static __attribute__((noinline, unused))

enum { ERROR_NO_MEMORY = 12, ERROR_INVALID = 22 };

/* The compiler loads wide constants from literals, which would cost every call further accesses. So
 * addresses are built by instructions, and masks are applied as two shifts. */
INLINE Word opaque(Word value)
{
    __asm__("" : "+r"(value));
    return value;
}

#if defined __thumb2__ || (__ARM_ARCH >= 7 && !defined __thumb__)
#define BUILD_CONSTANT "movw %0, %1 & 0xffff\n movt %0, %1 >> 16 & 0xffff"
#elif !defined __thumb__
#define BUILD_CONSTANT                                                                             \
    "mov %0, %1 & 0xff0000\n"                                                                      \
    ".irp mask, 0xff000000, 0xff00, 0xff\n .if %c1 & \\mask\n orr %0, %0, %1 & \\mask\n .endif\n " \
    ".endr"
#endif

#ifdef STATE_ADDRESS
extern Word runtime_state[];
#else /* The file is linked into a program in the ordinary way. */
static Word runtime_state[HEAP_STATE_BYTES / 4];
#define STATE ((Address)runtime_state)
#endif

#if defined STATE_ADDRESS && defined BUILD_CONSTANT && !defined __pie__
#define PROGRAM_ADDRESS(linked)                                                                    \
    ({                                                                                             \
        Address built;                                                                             \
        __asm__(BUILD_CONSTANT : "=r"(built) : "i"(linked));                                       \
        built;                                                                                     \
    })
#else
#define PROGRAM_ADDRESS(linked) ((Address)runtime_state + ((linked)-STATE_ADDRESS))
#endif

#ifndef STATE
#define STATE PROGRAM_ADDRESS(STATE_ADDRESS)
#endif

typedef Word __attribute__((may_alias)) AnyWord;

typedef struct __attribute__((may_alias)) {
    Word first, second;
} Pair;

INLINE Word load(Address address)
{
    return *(const AnyWord *)address;
}

INLINE void store(Address address, Word value)
{
    *(AnyWord *)address = value;
}

/* Two words at a time need no register that would have to be saved. */
OUT_OF_LINE void copy(Address to, Address from, Size bytes)
{
    for (; bytes >= 16; bytes = opaque(bytes - 16)) {
#pragma GCC unroll 2
        for (unsigned i = 0; i < 2; i++, to = opaque(to + 8), from = opaque(from + 8))
            *(Pair *)to = *(const Pair *)from;
    }
    for (; bytes; bytes = opaque(bytes - 4), to += 4, from += 4)
        store(to, load(from));
}

OUT_OF_LINE Address clear(Address block, Size bytes)
{
    Word zero = opaque(0);
    Address to = block;
    for (; bytes >= 16; bytes = opaque(bytes - 16), to += 16) {
#pragma GCC unroll 4
        for (unsigned i = 0; i < 16; i += 4)
            store(to + i, zero);
    }
    for (; bytes; bytes = opaque(bytes - 4), to += 4)
        store(to, zero);
    return block;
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
