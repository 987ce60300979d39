/* A program of named cases. It runs the one that its argument names, and prints a checksum of all
 * that the case noted. The functions to translate are those whose names start with loop_. */
#pragma once

#include <stdint.h>

/* Compiled as in a library, with no knowledge of its callers. */
#define APART __attribute__((noipa))

#define LENGTH(array) ((int)(sizeof(array) / sizeof *(array)))

/* Four multiplications in a row, which keep a value in the pipeline for many cycles. */
#define SLOWLY(x) ((((x) * (x) + 1) * (x) + 3) * (x) * (x))

typedef struct {
    const char *name;
    void (*run)(void);
} Case;

/* Each program defines this, and ends it with {0}. */
extern const Case cases[];

enum { ARENA_WORDS = 512 };
extern uint32_t arena[ARENA_WORDS];
#define MIDDLE (arena + ARENA_WORDS / 2)

uint32_t random_word(void);
void note(uint32_t value);

/* Notes all of the arena, and fills it with new random words. */
void note_arena(void);
