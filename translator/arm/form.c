#include "translator/arm/form.h"

#include "common/array.h"
#include "translator/arm/lift.h"

#include <string.h>

#define FORM(name, pattern, lift, ...) {name, pattern, lift_##lift, false, {__VA_ARGS__}},
#define UNLIFTED(name, pattern, note, ...) {name, pattern, unlifted_##note, true, {__VA_ARGS__}},
static const Form a32_forms[] = {
#include "translator/arm/a32.def"
};
static const Form thumb_16_forms[] = {
#include "translator/arm/thumb_16.def"
};
static const Form thumb_32_forms[] = {
#include "translator/arm/thumb_32.def"
};
#undef FORM
#undef UNLIFTED

/* Rows are filed under the eight bits of an encoding that tell most of them apart. */
enum { BUCKETS = 256 };
static const struct {
    const Form *forms;
    size_t count;
    unsigned bucket_shift;
} sets[SET_COUNT] = {
    [SET_A32] = {a32_forms, G_N_ELEMENTS(a32_forms), 20},
    [SET_THUMB_16] = {thumb_16_forms, G_N_ELEMENTS(thumb_16_forms), 8},
    [SET_THUMB_32] = {thumb_32_forms, G_N_ELEMENTS(thumb_32_forms), 21},
};

typedef struct {
    char letter;
    size_t offset;
} Letter;

#define LETTER(letter, member)                                                                     \
    {                                                                                              \
        letter, offsetof(Fields, member)                                                           \
    }
static const Letter letters[] = {
    LETTER('d', rd),         LETTER('n', rn),        LETTER('m', rm),        LETTER('x', rd),
    LETTER('x', rn),         LETTER('z', rd),        LETTER('z', rm),        LETTER('s', rs),
    LETTER('a', ra),         LETTER('t', rt),        LETTER('u', rt2),       LETTER('c', condition),
    LETTER('o', operation),  LETTER('i', immediate), LETTER('e', extra),     LETTER('y', shift),
    LETTER('l', list),       LETTER('S', set_flags), LETTER('L', load),      LETTER('P', index),
    LETTER('U', up),         LETTER('W', writeback), LETTER('G', is_signed), LETTER('V', is_signed),
    LETTER('A', accumulate), LETTER('B', subtract),  LETTER('N', top_n),     LETTER('M', top_m),
    LETTER('R', round),      LETTER('f', vd),        LETTER('g', vn),        LETTER('h', vm),
    LETTER('F', is_double),
};
#undef LETTER

/* Where a pattern keeps one field, and which values it must not have. */
typedef struct {
    uint32_t bits;
    uint16_t offset;
    uint16_t forbidden; /* one bit for each value */
    bool inverted;
} Slot;

typedef struct {
    const Form *form;
    uint32_t fixed_bits, fixed_value;
    bool has_condition;
    unsigned slot_count;
    Slot slots[10];
} Row;

struct FormIndex {
    Row *rows[SET_COUNT];
    GPtrArray *buckets[SET_COUNT][BUCKETS]; /* Row, in the table's order */
};

const Form *form_table(InstructionSet set, size_t *count)
{
    *count = sets[set].count;
    return sets[set].forms;
}

uint32_t form_bits(const Form *form, char character)
{
    uint32_t bits = 0;
    for (const char *next = form->pattern; *next; next++) {
        if (*next != ' ')
            bits = bits << 1 | (*next == character);
    }
    return bits;
}

static bool lists(const char *allowed, char letter)
{
    return allowed && strchr(allowed, letter);
}

static uint16_t forbidden_values(InstructionSet set, const Form *form, const Letter *letter)
{
    if (letter->letter == 'c') /* These conditions make room for other instructions. */
        return set == SET_A32 ? 1 << 15 : 3 << 14;
    if (letter->offset > offsetof(Fields, rt2))
        return 0;
    bool no_pc = !lists(form->implied.pc, letter->letter);
    bool no_sp = set == SET_THUMB_32 && !lists(form->implied.sp, letter->letter);
    return no_pc << LOC_PC | no_sp << LOC_SP;
}

static Row compile(InstructionSet set, const Form *form)
{
    Row row = {
        .form = form,
        .fixed_bits = form_bits(form, '0') | form_bits(form, '1'),
        .fixed_value = form_bits(form, '1'),
        .has_condition = form_bits(form, 'c') != 0,
    };
    for (const Letter *letter = letters; letter < letters + G_N_ELEMENTS(letters); letter++) {
        if (!strchr(form->pattern, letter->letter))
            continue;
        g_assert(row.slot_count < G_N_ELEMENTS(row.slots));
        row.slots[row.slot_count++] =
            (Slot){form_bits(form, letter->letter), letter->offset,
                   forbidden_values(set, form, letter), letter->letter == 'V'};
    }
    return row;
}

FormIndex *form_index_new(void)
{
    FormIndex *index = g_new0(FormIndex, 1);
    for (InstructionSet set = 0; set < SET_COUNT; set++) {
        Row *rows = index->rows[set] = g_new(Row, sets[set].count);
        for (size_t i = 0; i < sets[set].count; i++)
            rows[i] = compile(set, &sets[set].forms[i]);
        unsigned shift = sets[set].bucket_shift;
        for (uint32_t key = 0; key < BUCKETS; key++) {
            GPtrArray *bucket = index->buckets[set][key] = g_ptr_array_new();
            for (Row *row = rows; row < rows + sets[set].count; row++) {
                if (((key ^ row->fixed_value >> shift) & row->fixed_bits >> shift) % BUCKETS == 0)
                    g_ptr_array_add(bucket, row);
            }
        }
    }
    return index;
}

void form_index_free(FormIndex *index)
{
    for (InstructionSet set = 0; set < SET_COUNT; set++) {
        for (unsigned key = 0; key < BUCKETS; key++)
            g_ptr_array_unref(index->buckets[set][key]);
        g_free(index->rows[set]);
    }
    g_free(index);
}

/* Packs the chosen bits of a word together. */
static uint32_t gather(uint32_t word, uint32_t bits)
{
    uint32_t value = 0;
    for (unsigned filled = 0; bits;) {
        uint32_t run = bits & ~(bits + (bits & -bits));
        value |= (word & run) >> __builtin_ctz(run) << filled;
        filled += 32 - __builtin_clz(run) - __builtin_ctz(run);
        bits &= ~run;
    }
    return value;
}

static bool extract(const Row *row, uint32_t encoding, Fields *fields)
{
    *fields = row->form->implied;
    fields->condition = row->has_condition ? 0 : CONDITION_ALWAYS;
    for (const Slot *slot = row->slots; slot < row->slots + row->slot_count; slot++) {
        uint32_t *field = G_STRUCT_MEMBER_P(fields, slot->offset);
        *field |= gather(slot->inverted ? ~encoding : encoding, slot->bits);
        if (slot->forbidden && slot->forbidden >> *field & 1)
            return false;
    }
    return true;
}

const Form *form_match(const FormIndex *index, InstructionSet set, uint32_t encoding,
                       Fields *fields)
{
    const GPtrArray *bucket = index->buckets[set][(encoding >> sets[set].bucket_shift) % BUCKETS];
    for (unsigned i = 0; i < bucket->len; i++) {
        const Row *row = bucket->pdata[i];
        if ((encoding & row->fixed_bits) == row->fixed_value && extract(row, encoding, fields))
            return row->form;
    }
    *fields = (Fields){.condition = CONDITION_ALWAYS};
    return NULL;
}
