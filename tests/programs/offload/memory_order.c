/* Loops whose accesses meet. */
#include "cases.h"

enum { COUNT = 40, NEAR = 12 };

APART void loop_words(uint32_t *to, const uint32_t *from, int count)
{
    for (int i = 0; i < count; i++)
        to[i] = from[i] * from[i] + i;
}

APART void loop_bytes_down(uint8_t *to, const uint8_t *from, int count)
{
    while (count-- > 0)
        to[count] = from[count] + from[count + 1];
}

static void distances(void)
{
    for (int distance = -COUNT - 2; distance <= COUNT + 2; distance++) {
        loop_words(MIDDLE + distance, MIDDLE, COUNT);
        loop_bytes_down((uint8_t *)(arena + 50) + distance, (uint8_t *)(arena + 50), COUNT);
        note_arena();
    }
}

static void disjoint_calls(void)
{
    for (int call = 0; call < 3; call++)
        loop_words(arena + call, MIDDLE, COUNT);
}

static void touching_calls(void)
{
    disjoint_calls();
    loop_words(MIDDLE + COUNT, MIDDLE, COUNT);
    loop_words(MIDDLE - COUNT, MIDDLE, COUNT);
}

static void overlap_between_disjoint_calls(void)
{
    disjoint_calls();
    for (int call = 0; call < 3; call++)
        loop_words(MIDDLE + 1, MIDDLE, COUNT);
    disjoint_calls();
}

/* Of the dependence test's inputs, one at a time changes after calls that repeat them all. */
static void repeats(void)
{
    static const struct {
        int to, from, count;
    } calls[] = {{2, 0, 2},       {2, 0, COUNT},   {90, 0, COUNT}, {90, 89, COUNT},
                 {90, 85, COUNT}, {90, 89, COUNT}, {90, 0, COUNT}, {1, 0, COUNT}};
    for (int i = 0; i < LENGTH(calls); i++)
        for (int again = 0; again < 3; again++)
            loop_words(MIDDLE + calls[i].to, MIDDLE + calls[i].from, calls[i].count);
}

APART void loop_rows(uint32_t *to, const uint32_t *from, int pitch, int count)
{
    for (int i = 0; i < count; i++) {
        uint32_t a = from[i], b = from[i + pitch], c = from[i + 2 * pitch], d = from[i + 3 * pitch];
        to[i] = a * b + 1;
        to[i + pitch] = b + c;
        to[i + 2 * pitch] = c * d + 1;
        to[i + 3 * pitch] = d - a;
    }
}

static void rows(void)
{
    static const int pitches[] = {0, 1, -1, 3, NEAR - 1, NEAR, -NEAR, 2 * NEAR};
    for (int i = 0; i < LENGTH(pitches); i++) {
        int far = 3 * pitches[i];
        const int distances[] = {150, 0, 1, -1, pitches[i] + 1, far + 1, 1 - far, far + NEAR - 1};
        for (int j = 0; j < LENGTH(distances); j++)
            loop_rows(MIDDLE + distances[j], MIDDLE, pitches[i], NEAR);
        note_arena();
    }
}

APART void loop_widen(uint32_t *to, const int8_t *from, int count)
{
    for (int i = 0; i < count; i++)
        to[i] = from[i] * 0x01020305;
}

APART void loop_narrow(uint16_t *to, const uint32_t *from, int count)
{
    for (int i = 0; i < count; i++)
        to[i] = from[i] * from[i] >> 9;
}

/* The same stride, so the distance is constant, but it need not be a whole number of strides. */
APART void loop_byte_of_word(uint8_t *to, const uint32_t *from, int count)
{
    for (int i = 0; i < count; i++)
        to[4 * i] = from[i] * from[i] >> 11;
}

static void widths(void)
{
    for (int distance = -NEAR; distance <= 2 * NEAR; distance++) {
        loop_widen(arena + 40, (int8_t *)(arena + 40) + 5 * distance, COUNT);
        loop_narrow((uint16_t *)MIDDLE + distance, MIDDLE, COUNT);
        loop_byte_of_word((uint8_t *)(arena + 400) + distance, arena + 400, COUNT);
        note_arena();
    }
}

APART void loop_reverse(uint32_t *to, const uint32_t *from, int count)
{
    for (int i = 0; i < count; i++)
        to[-i] = from[i] * from[i] + 1;
}

APART void loop_spread(uint32_t *to, const uint32_t *from, int count)
{
    for (int i = 0; i < count; i++)
        to[3 * i] = from[2 * i] * from[2 * i] + 1;
}

APART void loop_strided(uint32_t *to, int to_step, const uint32_t *from, int from_step, int count)
{
    for (int i = 0; i < count; i++)
        to[i * to_step] = from[i * from_step] * from[i * from_step] + i;
}

static void strides(void)
{
    for (int distance = -2; distance <= 2 * NEAR + 2; distance++) {
        loop_reverse(arena + 50 + distance, arena + 50, NEAR);
        loop_spread(MIDDLE + NEAR - distance, MIDDLE, NEAR);
        note_arena();
    }
    for (int to_step = -2; to_step <= 2; to_step++) {
        for (int from_step = -2; from_step <= 2; from_step++)
            for (int distance = -3; distance <= 3; distance++)
                loop_strided(MIDDLE + distance, to_step, MIDDLE, from_step, NEAR);
        note_arena();
    }
}

/* In both, the earlier access is ready long after the later store. */
APART uint32_t loop_store_after_load(uint32_t *to, const uint32_t *from, uint32_t seed, int count)
{
    uint32_t sum = 0;
    for (int i = 0; i < count; i++) {
        sum += from[i + (SLOWLY(seed + i) >> 30)];
        to[i] = i;
    }
    return sum;
}

APART void loop_store_after_store(uint32_t *slow, uint32_t *fast, const uint32_t *from, int count)
{
    for (int i = 0; i < count; i++) {
        slow[i] = SLOWLY(from[i]);
        fast[i] = i;
    }
}

static void overtaking(void)
{
    for (int distance = -NEAR; distance <= NEAR; distance++) {
        note(loop_store_after_load(arena + 100 + distance, arena + 100, random_word(), COUNT));
        loop_store_after_store(MIDDLE, MIDDLE + distance, arena, COUNT);
        note_arena();
    }
}

APART void loop_histogram(uint32_t *bins, const uint8_t *items, int count)
{
    for (int i = 0; i < count; i++)
        bins[items[i]] = bins[items[i]] * 3 + i;
}

APART void loop_next_bin(uint32_t *bins, const uint8_t *items, int count)
{
    for (int i = 0; i < count; i++)
        bins[items[i] + 1] = bins[items[i]] * 3 + i;
}

APART void loop_scatter(uint8_t *bytes, const uint32_t *words, const uint8_t *items, int count)
{
    for (int i = 0; i < count; i++)
        bytes[4 * items[i + 1] + (i & 3)] = words[items[i]] * 0x01010101 >> 24;
}

static void collisions(void)
{
    static uint8_t items[COUNT + 1];
    for (int period = 1; period <= NEAR + 4; period++) {
        for (int pattern = 0; pattern < 3; pattern++) {
            for (int i = 0; i <= COUNT; i++)
                items[i] = (pattern == 0   ? i
                            : pattern == 1 ? COUNT - i
                                           : (int)(random_word() >> 8)) %
                           period;
            loop_histogram(arena, items, COUNT);
            loop_next_bin(arena + 100, items, COUNT);
            loop_scatter((uint8_t *)MIDDLE, MIDDLE, items, COUNT);
            note_arena();
        }
    }
    loop_histogram(arena, (uint8_t *)arena, 600); /* The bins hold the items too. */
}

APART int loop_to_bound(uint32_t *to, const uint32_t *bound, uint32_t value)
{
    uint32_t i = 0;
    for (; i < *bound; i++)
        to[i] = value;
    return i;
}

APART void loop_scale(uint32_t *data, const uint32_t *factor, int count)
{
    for (int i = 0; i < count; i++)
        data[i] *= *factor;
}

APART void loop_look_up(uint8_t *to, const uint8_t *from, const uint8_t *table, int count)
{
    for (int i = 0; i < count; i++)
        to[i] = table[from[i]];
}

APART void loop_signed_look_up(uint8_t *to, const int8_t *from, const uint8_t *table, int count)
{
    for (int i = 0; i < count; i++)
        to[i] = table[from[i]];
}

/* Each index names the entry that the iteration before has just written. */
static uint8_t *trailing_indices(int first)
{
    static uint8_t indices[COUNT];
    for (int i = 0; i < COUNT; i++)
        indices[i] = first + i - 1;
    return indices;
}

static void invariants(void)
{
    for (int place = -1; place <= COUNT; place++) {
        MIDDLE[place] = COUNT;
        note(loop_to_bound(MIDDLE, MIDDLE + place, place % 2 ? 2 * COUNT : 3));
        loop_scale(arena + 1, arena + 1 + place, COUNT);
        note_arena();
    }
    uint8_t *table = (uint8_t *)MIDDLE;
    for (int first = -170; first < 300; first += 21) {
        loop_look_up(table + first, trailing_indices(first), table, COUNT);
        note_arena();
        loop_signed_look_up(table + first, (int8_t *)trailing_indices(first), table, COUNT);
        note_arena();
    }
}

APART static uint32_t *either(uint32_t *local, uint32_t *other)
{
    return other ? other : local;
}

APART uint32_t loop_slot_and_pointer(uint32_t *other, const uint32_t *from, int count)
{
    uint32_t sum = 0;
    uint32_t *pointer = either(&sum, other);
    for (int i = 0; i < count; i++) {
        sum += from[i];
        *pointer = *pointer * 3 + 1;
    }
    return sum;
}

APART uint32_t loop_slot_and_index(const uint32_t *from, uint32_t mask, int count)
{
    uint32_t local[4] = {1, 2, 3, 4};
    for (int i = 0; i < count; i++) {
        local[2] += local[1] + i;
        local[from[i] & mask] ^= from[i];
    }
    return local[0] + 3 * local[1] + 5 * local[2] + 7 * local[3];
}

APART uint32_t loop_slot_at_exit(const uint32_t *from, uint32_t stop, int count)
{
    uint32_t before = 0, after = 0;
    uint32_t *first = either(&before, 0), *second = either(&after, 0);
    for (int i = 0; i < count; i++) {
        before += from[i];
        if (from[i] == stop)
            break;
        after ^= before;
    }
    return *first + 3 * *second;
}

static void slots(void)
{
    for (int count = 1; count <= NEAR; count++) {
        note(loop_slot_and_pointer(count % 2 ? MIDDLE : 0, arena, count));
        note(loop_slot_and_index(arena, count % 4, COUNT));
        note(loop_slot_at_exit(arena, arena[count / 2 * 3], NEAR));
    }
}

APART void loop_counter_wraps(uint32_t *data, uint32_t first, uint32_t end)
{
    for (uint32_t i = first; i != end; i++)
        data[i - first + 1] += data[i - first] * i;
}

APART void loop_index_wraps(uint8_t *to, const uint8_t *from, uint8_t index, int count)
{
    for (int i = 0; i < count; i++)
        to[index++] = from[i] * from[i] + 1;
}

/* The bound promises a range whose length wraps, or one that the stride steps over. Only the
 * second exit ends the loop. */
APART uint32_t loop_past_bound(uint32_t *to, const uint32_t *from, uint32_t end, uint32_t last)
{
    uint32_t i = 0;
    for (; i != end; i += 3) {
        to[i] = from[i] * from[i] + 1;
        if (i * i >= last * last)
            break;
    }
    return i;
}

static void wrapping(void)
{
    static const uint32_t ends[] = {1, 2, 3, 4, 30, 31, 0x40000002, 0x80000001, 0xc0000003, -1U};
    loop_counter_wraps(arena, -20U, 20);
    loop_counter_wraps(arena, INT32_MAX - 20U, INT32_MAX + 20U);
    for (int index = 236; index < 256; index++)
        loop_index_wraps((uint8_t *)MIDDLE, (uint8_t *)MIDDLE - (256 - index) - 1, index, COUNT);
    for (int i = 0; i < LENGTH(ends); i++) {
        for (int distance = 3; distance <= 9; distance += 3)
            note(loop_past_bound(MIDDLE + distance, MIDDLE, ends[i], 90));
        note_arena();
    }
    /* Four times these strides is 0 or 4. */
    loop_strided(MIDDLE, 1 << 30, MIDDLE, -(1 << 30), COUNT);
    loop_strided(MIDDLE + 1, (1 << 30) + 1, MIDDLE, (1 << 30) + 1, COUNT);
}

uint32_t weights[4] = {2, 3, 5, 7};
static const uint32_t constants[4] = {11, 13, 17, 19};
const uint32_t *const relocated[2] = {weights, constants};

APART uint32_t loop_tables(const uint32_t *const *unknown, int count)
{
    uint32_t sum = 0;
    for (int i = 0; i < count; i++)
        sum = sum * weights[1] + weights[i & 3] + constants[i & 3] + relocated[i & 1][2] +
              (relocated[i >> 1 & 1] == *unknown);
    return sum;
}

static void tables(void)
{
    for (int i = 0; i < LENGTH(weights); i++) {
        note(loop_tables(relocated + i % 2, COUNT));
        weights[i] = random_word();
    }
}

const Case cases[] = {
    {"distances", distances},
    {"disjoint", disjoint_calls},
    {"touching", touching_calls},
    {"overlap-between", overlap_between_disjoint_calls},
    {"repeats", repeats},
    {"rows", rows},
    {"widths", widths},
    {"strides", strides},
    {"overtaking", overtaking},
    {"collisions", collisions},
    {"invariants", invariants},
    {"slots", slots},
    {"wrapping", wrapping},
    {"tables", tables},
    {0},
};
