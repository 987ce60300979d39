/* What a batch of generated programs gives to driver.c. */
#pragma once

typedef unsigned char u8;
typedef signed char s8;
typedef unsigned short u16;
typedef short s16;
typedef unsigned u32;
typedef int s32;
typedef unsigned long long u64;
typedef long long s64;
typedef float f32;
typedef double f64;

/* These take either format. A root in software is a loop of its own. */
#define MAGNITUDE(x) _Generic(x, f32 : __builtin_fabsf(x), default : __builtin_fabs(x))
#define BITS(x)                                                                                    \
    _Generic(x, f32                                                                                \
             : ((union {                                                                           \
                   f32 real;                                                                       \
                   u32 bits;                                                                       \
               }){x})                                                                              \
                   .bits,                                                                          \
               default                                                                             \
             : (u32)(((union {                                                                     \
                         f64 real;                                                                 \
                         u64 bits;                                                                 \
                     }){x})                                                                        \
                             .bits *                                                               \
                         0x100000001 >>                                                            \
                     32))
#ifdef __ARM_FP
#define ROOT(x) _Generic(x, f32 : __builtin_sqrtf(x), default : __builtin_sqrt(x))
#else
#define ROOT MAGNITUDE
#endif

enum { PAGE_BYTES = 4096, ARENA_BYTES = PAGE_BYTES, TUNING_BYTES = 64 };

/* Where a program's tuning table lies. Only Linux can make a read-only page writable. */
#define WRITABLE_PAGE _Alignas(PAGE_BYTES)
#ifdef __linux__
#define READ_ONLY_PAGE WRITABLE_PAGE const
#else
#define READ_ONLY_PAGE WRITABLE_PAGE
#endif

/* A program's writable globals. Any bytes are valid here, so that its pointers may aim at them. */
typedef struct {
    u64 wide;
    u32 limit, scalar;
    u32 words[16];
    s16 halves[16];
    u8 bytes[256];
} Globals;

/* One call of a kernel. A place is an offset in the arena or, from ARENA_BYTES up, in Globals. */
typedef struct {
    u32 n, k;
    u32 data_mask; /* of the random words that fill memory; few bits make values collide */
    u16 places[3];
} Call;

typedef u32 Kernel(u8 *a, u8 *b, u8 *c, u32 n, u32 k);

typedef struct {
    u32 seed;
    Kernel *kernel;
    Globals *globals;
    const Call *calls;
    u32 call_count;
    u32 arena_on_stack;
    const u32
        *tuning; /* or null. The kernel only reads it, and the driver changes it between calls */
} Program;

/* Ends with a null kernel. */
extern const Program PROGRAMS[];
