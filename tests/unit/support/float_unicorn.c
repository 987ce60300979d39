#include "tests/unit/support/float_unicorn.h"

#include <unicorn/unicorn.h>

enum { CODE = 0x1000, CODE_BYTES = 0x1000, DATA = 0x100000, FPEXC_ENABLE = 1 << 30 };

/* What the loop reads and writes for one case. */
typedef struct {
    uint64_t d0, d1, d2;
    uint32_t instruction_address, fpscr;
} Slot;

struct FloatUnicorn {
    uc_engine *engine;
    Slot slots[FLOAT_BATCH];
};

/* From r0 up to r1, with r4 zero. A list of instructions follows, one for each number of fraction
 * bits, and each with its return. */
static const uint32_t loop[] = {
    0xec900b06, /* vldmia r0, {d0-d2} */
    0xe5902018, /* ldr r2, [r0, #24] */
    0xeee14a10, /* vmsr fpscr, r4 */
    0xe12fff32, /* blx r2 */
    0xeef13a10, /* vmrs r3, fpscr */
    0xed800b00, /* vstr d0, [r0] */
    0xe580301c, /* str r3, [r0, #28] */
    0xe2800020, /* add r0, r0, #32 */
    0xe1500001, /* cmp r0, r1 */
    0x1afffff5, /* bne to the start */
    0xe320f000, /* nop, where a run ends */
};
static const uint32_t RETURN = 0xe12fff1e;

/* With a in d0 or s0, b in d1 or s2, c in d2 or s4, and the result in d0 or s0, except as noted. */
static const struct {
    uint32_t plain, fixed_point;
} encodings[FLOAT_KINDS] = {
    [FLOAT_ADD] = {0xee300a01, 0},
    [FLOAT_SUBTRACT] = {0xee300a41, 0},
    [FLOAT_MULTIPLY] = {0xee200a01, 0},
    [FLOAT_FUSED] = {0xeea10a02, 0}, /* c, a and b, in that order */
    [FLOAT_DIVIDE] = {0xee800a01, 0},
    [FLOAT_ROOT] = {0xeeb10ac0, 0},
    [FLOAT_COMPARE] = {0xeeb40a41, 0},
    [FLOAT_COMPARE_SIGNALLING] = {0xeeb40ac1, 0},
    [FLOAT_RESIZE] = {0xeeb70ac0, 0},
    [FLOAT_FROM_SIGNED] = {0xeeb80ac0, 0xeeba0ac0},
    [FLOAT_FROM_UNSIGNED] = {0xeeb80a40, 0xeebb0ac0},
    [FLOAT_TRUNCATE_SIGNED] = {0xeebd0ac0, 0xeebe0ac0},
    [FLOAT_TRUNCATE_UNSIGNED] = {0xeebc0ac0, 0xeebf0ac0},
    [FLOAT_ROUND_SIGNED] = {0xeebd0a40, 0},
    [FLOAT_ROUND_UNSIGNED] = {0xeebc0a40, 0},
};

unsigned float_most_fraction_bits(FloatKind kind)
{
    return encodings[kind].fixed_point ? 32 : 0;
}

static uint32_t encode(FloatKind kind, bool is_double, unsigned fraction_bits)
{
    unsigned whole_bits = 32 - fraction_bits;
    uint32_t fixed_point = encodings[kind].fixed_point | whole_bits >> 1 | (whole_bits & 1) << 5;
    return (fraction_bits ? fixed_point : encodings[kind].plain) | is_double << 8;
}

static uint32_t instruction_address(unsigned fraction_bits)
{
    return CODE + sizeof loop + 8 * fraction_bits;
}

FloatUnicorn *float_unicorn_new(FloatKind kind, bool is_double)
{
    FloatUnicorn *unicorn = g_new0(FloatUnicorn, 1);
    uint32_t fpexc = FPEXC_ENABLE;
    uc_err status = uc_open(UC_ARCH_ARM, UC_MODE_ARM, &unicorn->engine);
    status |= uc_reg_write(unicorn->engine, UC_ARM_REG_FPEXC, &fpexc);
    status |= uc_mem_map(unicorn->engine, CODE, CODE_BYTES, UC_PROT_ALL);
    status |= uc_mem_map_ptr(unicorn->engine, DATA, sizeof unicorn->slots,
                             UC_PROT_READ | UC_PROT_WRITE, unicorn->slots);
    status |= uc_mem_write(unicorn->engine, CODE, loop, sizeof loop);
    for (unsigned bits = 0; bits <= float_most_fraction_bits(kind); bits++) {
        uint32_t code[] = {encode(kind, is_double, bits), RETURN};
        status |= uc_mem_write(unicorn->engine, instruction_address(bits), code, sizeof code);
    }
    g_assert(status == UC_ERR_OK);
    return unicorn;
}

void float_unicorn_free(FloatUnicorn *unicorn)
{
    uc_close(unicorn->engine);
    g_free(unicorn);
}

static uint64_t result_in(const Slot *slot, FloatOperation operation)
{
    if (operation.kind == FLOAT_COMPARE || operation.kind == FLOAT_COMPARE_SIGNALLING)
        return slot->fpscr >> 28;
    bool is_double = operation.is_double != (operation.kind == FLOAT_RESIZE) &&
                     operation.kind < FLOAT_TRUNCATE_SIGNED;
    return is_double ? slot->d0 : (uint32_t)slot->d0;
}

void float_unicorn_run(FloatUnicorn *unicorn, FloatCase *cases, unsigned count)
{
    for (unsigned i = 0; i < count; i++) {
        const uint64_t *in = cases[i].operands;
        uint32_t address = instruction_address(cases[i].operation.fraction_bits);
        unicorn->slots[i] = cases[i].operation.kind == FLOAT_FUSED
                                ? (Slot){in[2], in[0], in[1], address, 0}
                                : (Slot){in[0], in[1], in[2], address, 0};
    }
    uint32_t start = DATA, end = DATA + count * sizeof(Slot);
    uc_err status = uc_reg_write(unicorn->engine, UC_ARM_REG_R0, &start);
    status |= uc_reg_write(unicorn->engine, UC_ARM_REG_R1, &end);
    status |= uc_emu_start(unicorn->engine, CODE, CODE + sizeof loop - 4, 0, 0);
    g_assert(status == UC_ERR_OK);
    for (unsigned i = 0; i < count; i++)
        cases[i].expected = (FloatResult){result_in(&unicorn->slots[i], cases[i].operation),
                                          unicorn->slots[i].fpscr & FLOAT_EXCEPTIONS};
}
