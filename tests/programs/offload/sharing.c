/* Loops whose circuits can be made smaller: by shared multipliers, shared callees or delay lines.
 */
#include "cases.h"

/* Two products or more of every kind, and some of them in a row. */
APART uint32_t loop_products(uint32_t *to, const uint32_t *from, int count)
{
    uint32_t sum = 1;
    for (int i = 0; i < count; i++) {
        uint32_t a = from[i];
        uint32_t b = from[i + 1];
        uint32_t narrow = (int16_t)a * (int8_t)b + (uint16_t)b * (a >> 17);
        uint32_t half_wide = (a * (int16_t)b) ^ ((uint8_t)a * b);
        uint32_t low_bits = ((a ^ b) * (a + b)) & 0xfff;
        uint32_t upper = (uint32_t)((uint64_t)a * b >> 32) ^
                         (uint32_t)((uint64_t)(uint32_t)(int8_t)a * (b >> 20) >> 32);
        uint32_t upper_signed = (uint32_t)((int64_t)(int32_t)a * (int32_t)b >> 32) -
                                (uint32_t)((int64_t)(int32_t)~a * (uint16_t)b >> 32);
        to[i] = narrow + half_wide + low_bits + upper + upper_signed;
        sum = sum * a + SLOWLY(b);
        if ((a & 63) == 0)
            break;
    }
    return sum;
}

/* Products before, in and after an inner loop, whose results outlive their hyperblocks. */
APART uint32_t loop_phases(const uint32_t *from, int rows)
{
    uint32_t sum = 3;
    for (int row = 0; row < rows; row++) {
        uint32_t scale = from[row] * sum;
        uint32_t last = scale;
        for (uint32_t i = 0; i < (from[row] & 7); i++)
            sum += last = from[i] * scale;
        sum ^= last * from[row + 1];
    }
    return sum;
}

/* Unsigned upper words with one short factor, beside a floating-point product. */
APART uint32_t loop_mixed(const uint32_t *from, int count)
{
    uint32_t sum = 0;
    float scaled = 0;
    for (int i = 0; i < count; i++) {
#pragma GCC unroll 3
        for (int k = 0; k < 3; k++)
            sum ^= (uint32_t)((uint64_t)(from[i] + k) * (uint16_t)(from[i + 1] >> k) >> 32);
        scaled += (float)(uint8_t)from[i] * 0.75F;
    }
    return sum + (uint32_t)scaled;
}

/* The compiler may not know what this changes, as in a library. */
APART uint32_t stir(uint32_t *state, const uint32_t *words, uint32_t count)
{
    uint32_t hash = *state;
    for (uint32_t i = 0; i < count; i++) {
        hash += words[i];
        hash ^= hash >> 7;
        hash += hash << 3;
        hash ^= (words[i] >> (hash & 15)) + (words[i] << 9);
    }
    *state = hash ^ (hash >> 11) ^ (hash << 5);
    /* Not in hardware, so the CPU goes on inside the callee and returns to the right caller. */
    uint32_t status;
    if ((hash & 31) == 0)
        __asm__ volatile("mrs %0, cpsr" : "=r"(status));
    return hash + (hash >> 16) * count;
}

APART uint32_t loop_calls(uint32_t *words, int count)
{
    uint32_t own = 5;
    uint32_t other = 7;
    uint32_t sum = 0;
    for (int i = 0; i < count; i++) {
        sum += stir(&own, words + i, 3);
        if (sum & 4)
            sum ^= stir(&other, &own, 1);
        sum -= stir(&words[i + 2], words + i, sum & 3);
        words[i] = stir(&other, words + i + 1, 2) + sum;
    }
    return sum + own + 3 * other;
}

/* The second call has more on the stack than the first. */
APART uint32_t loop_depths(uint32_t *words, int count)
{
    uint32_t sum = 0;
    for (int i = 0; i < count; i++) {
        sum += stir(&words[i], words, 2);
        __asm__ volatile("sub sp, #8" ::: "memory");
        sum ^= stir(&words[i + 1], words, 1);
        __asm__ volatile("add sp, #8" ::: "memory");
    }
    return sum;
}

/* The loaded words wait for the quotients, and the loop may end in any iteration. */
APART float loop_delays(float *to, const float *from, int count, float limit)
{
    float last = 0;
    for (int i = 0; i < count; i++) {
        last = from[i];
        float result = ((last * last + 1) * last + 2) * last / 3 + last;
        to[i] = result;
        if (result > limit)
            break;
    }
    return last;
}

static void products(void)
{
    for (int count = 0; count < 40; count++) {
        note(loop_products(MIDDLE + count % 5, count % 2 ? MIDDLE : arena, count));
        note(loop_phases(arena, count));
        note(loop_mixed(arena, count));
        note_arena();
    }
}

static void calls(void)
{
    for (int count = 0; count < 40; count++) {
        note(loop_calls(arena, count));
        note(loop_depths(arena, count));
        note_arena();
    }
}

static void delays(void)
{
    static float from[100];
    static float to[LENGTH(from)];
    for (int count = 0; count < LENGTH(from); count++) {
        for (int i = 0; i < LENGTH(from); i++)
            from[i] = (float)(random_word() % 1000) / 512;
        note((uint32_t)(512 * loop_delays(to, from, count, count % 2 ? 9.5F : 100)));
        for (int i = 0; i < LENGTH(to); i++)
            note((uint32_t)(to[i] * 1048576));
    }
}

const Case cases[] = {{"products", products}, {"calls", calls}, {"delays", delays}, {0}};
