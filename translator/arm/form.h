/* A form is one row of an instruction set's table: a bit pattern and the function that lifts it.
 *
 * A letter in a pattern marks the bits of a field, most significant first, and a dot marks a bit
 * that does not matter. All three tables use the same letters, and a row supplies the fields that
 * its encoding implies, so one function lifts an operation in every instruction set.
 *
 * The first row that matches wins. A row does not match if a register field names pc, or sp in a
 * 32-bit Thumb encoding, unless it says that this letter may: that rules out most of what the
 * architecture calls UNPREDICTABLE, and the lifting functions refuse the rest. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef enum { SET_A32, SET_THUMB_16, SET_THUMB_32, SET_COUNT } InstructionSet;

/* The bits from the encoding are or-ed into the value that the row implies. */
typedef struct {
    uint32_t rd, rn, rm; /* d, n, m; x is both rd and rn, z both rd and rm */
    uint32_t rs;         /* s: holds a shift amount */
    uint32_t ra;         /* a: the accumulator, or the lower half of a long result */
    uint32_t rt, rt2;    /* t, u: transferred to or from memory */
    uint32_t vd, vn, vm; /* f, g, h: floating-point registers, their bits as they stand */
    uint32_t is_double;  /* F */
    uint32_t condition;  /* c */
    uint32_t operation;  /* o */
    uint32_t immediate;  /* i */
    uint32_t extra;      /* e: a second immediate */
    uint32_t scale;      /* the immediate counts units of 1 << scale */
    uint32_t shift;      /* y: a Shift */
    uint32_t list;       /* l: one bit for each register */
    uint32_t bytes;      /* of an access, or of the part of a register that is used */
    uint32_t set_flags;  /* S; or OUTSIDE_IT_BLOCK */
    uint32_t load;       /* L */
    uint32_t index;      /* P: the offset applies before the access */
    uint32_t up;         /* U: the offset is added */
    uint32_t writeback;  /* W */
    uint32_t is_signed;  /* G; V is its opposite */
    uint32_t accumulate; /* A */
    uint32_t subtract;   /* B */
    uint32_t top_n;      /* N: use the upper half of rn */
    uint32_t top_m;      /* M: and of rm, which for a dual multiply exchanges its halves */
    uint32_t round;      /* R */
    const char *pc, *sp; /* the letters of the register fields that may name these */
} Fields;

enum { OUTSIDE_IT_BLOCK = 2 };

typedef struct Lifter Lifter;

typedef struct {
    const char *name, *pattern;
    void (*lift)(Lifter *lifter, const Fields *fields);
    bool unlifted; /* the function only notes what the instruction touches */
    Fields implied;
} Form;

const Form *form_table(InstructionSet set, size_t *count);

/* The bits of a form's pattern that are written with a character. */
uint32_t form_bits(const Form *form, char character);

typedef struct FormIndex FormIndex;

FormIndex *form_index_new(void);
void form_index_free(FormIndex *index);

/* NULL if no row matches. Either way the condition is "always" unless a pattern holds one. */
const Form *form_match(const FormIndex *index, InstructionSet set, uint32_t encoding,
                       Fields *fields);
