/* Loops that fill, drain and leave a pipeline in every way. */
#include "cases.h"

/* More iterations than any pipeline here holds, or its streams fetch ahead. */
enum { PAST_DEPTH = 36 };

APART uint32_t loop_deep(uint32_t *to, const uint32_t *from, int count)
{
    uint32_t last = 0;
    for (int i = 0; i < count; i++)
        to[i] = last = SLOWLY(from[i]);
    return last;
}

APART uint32_t loop_nest(uint32_t *to, const uint8_t *lengths, const uint32_t *from, int rows)
{
    uint32_t total = 0;
    for (int row = 0; row < rows; row++) {
        uint32_t sum = row;
        for (int i = 0; i < lengths[row] % 4; i++)
            sum += from[row + i] * from[i];
        total ^= to[row] = sum;
    }
    return total;
}

APART void loop_rectangle(uint32_t *to, const uint32_t *from, int rows, int columns)
{
    for (int row = 0; row < rows; row++) {
        uint32_t sum = 0;
        for (int i = 0; i < columns; i++)
            sum += from[row + i] * from[i];
        to[row] = sum;
    }
}

static void trip_counts(void)
{
    for (int count = 0; count <= PAST_DEPTH; count++) {
        note(loop_deep(MIDDLE, arena, count));
        note(loop_nest(MIDDLE + 50, (uint8_t *)(arena + 100), arena, count / 2));
        loop_rectangle(MIDDLE + 100, arena, count / 6, count % 6);
        loop_rectangle(arena + 2, arena, count % 6, count / 6);
        note_arena();
    }
}

/* Each exit is known long after later iterations have started. */
APART uint32_t loop_late_exits(uint32_t *to, const uint32_t *from, uint32_t first, uint32_t second)
{
    uint32_t sum = 0;
    for (int i = 0; i < PAST_DEPTH; i++) {
        uint32_t value = from[i];
        to[2 * i] = i;
        if (SLOWLY(value) == first)
            return sum;
        to[2 * i + 1] = sum += value;
        if (value * value == second)
            return sum + i;
    }
    return ~sum;
}

static void exits(void)
{
    for (int i = 0; i <= PAST_DEPTH; i++) {
        uint32_t other = arena[i + i % 3 - (i > 0)];
        note(loop_late_exits(MIDDLE, arena, SLOWLY(arena[i]), other * other));
        note_arena();
    }
}

APART void loop_fill(uint16_t *to, uint16_t value, int count)
{
    for (int i = 0; i < count; i++)
        to[i] = value;
}

APART void loop_fill_some(uint8_t *to, uint32_t pattern)
{
    for (; pattern; pattern >>= 1, to++)
        if (pattern & 1)
            *to = pattern;
}

/* What an entry stores last is read at once, by the core or by the next entry. */
static void back_to_back(void)
{
    for (int count = 1; count <= PAST_DEPTH; count++) {
        loop_fill((uint16_t *)arena, count, 2 * count);
        loop_fill((uint16_t *)arena + 1, arena[count - 1] + 1, count);
        loop_fill_some((uint8_t *)arena, random_word() >> count % 32);
        note(loop_deep(MIDDLE, arena, count));
        note(loop_deep(arena, MIDDLE, count));
        note(arena[count - 1]);
    }
}

/* More accesses than ports, and a divider whose time depends on the data. */
APART void loop_crowded(uint32_t *low, uint32_t *high, const uint32_t *from, int count)
{
    for (int i = 0; i < count; i++) {
        uint32_t a = from[i], b = from[i + 40], c = from[i + 80], d = from[from[i + 120] & 127];
        low[i] = a + b * c;
        high[i] = (c ^ d) / ((a >> (b & 31)) | 1);
    }
}

static void contention(void)
{
    for (int distance = -2; distance <= 2; distance++) {
        loop_crowded(MIDDLE, MIDDLE + 100, arena, PAST_DEPTH);
        loop_crowded(arena + 40 + distance, arena + 40, arena, PAST_DEPTH);
        note_arena();
    }
}

static void all(void)
{
    trip_counts();
    exits();
    back_to_back();
    contention();
}

const Case cases[] = {
    {"trip-counts", trip_counts}, {"exits", exits}, {"back-to-back", back_to_back},
    {"contention", contention},   {"all", all},     {0},
};
