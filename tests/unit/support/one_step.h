/* Runs one instruction twice, through its transfers and on Unicorn, and compares what it did. */
#pragma once

#include "translator/arm/instruction.h"

/* Instructions lie in this page. All other memory holds data. */
enum { STEP_CODE_PAGE = 0x12345000, STEP_PAGE_BYTES = 0x1000 };

typedef struct {
    uint32_t values[LOC_TEMPORARY];
} StepState;

typedef struct Stepper Stepper;

Stepper *stepper_new(void);
void stepper_free(Stepper *stepper);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Stepper, stepper_free)

/* The word at an address, in the memory that both runs start from. */
void stepper_poke(Stepper *stepper, uint32_t address, uint32_t word);

/* With a generator, memory is given random contents where the instruction reads it. */
void stepper_randomise_memory(Stepper *stepper, GRand *generator);

/* A word that is often at or next to the edge of a byte's, a half's or a word's range. */
uint32_t step_random_word(GRand *generator);

typedef enum { STEP_SAME, STEP_DIFFERENT, STEP_NOT_COMPARABLE } StepOutcome;

/* Leaves in *state what the transfers made of it, and describes any difference. An instruction
 * that accesses itself, or across the end of memory, or is left to the CPU, cannot be compared. */
StepOutcome stepper_compare(Stepper *stepper, const Instruction *instruction, StepState *state,
                            GString *difference);
