/* A statement is one instruction, or an IT instruction with those that it covers. The CPU can take
 * over before any statement, but not inside one. Only the last instruction may leave it. */
#pragma once

#include "translator/analysis/code.h"

enum { STATEMENT_MAX_INSTRUCTIONS = 5 };

typedef struct {
    const Instruction *instructions[STATEMENT_MAX_INSTRUCTIONS];
    unsigned count;
} Statement;

Statement statement_at(Code *code, CodeAddress address);
CodeAddress statement_address(const Statement *statement);
CodeAddress statement_next(const Statement *statement);
const Instruction *statement_last(const Statement *statement);

/* The instruction that keeps the statement out of hardware, or NULL. */
const Instruction *statement_obstacle(const Statement *statement);

typedef enum {
    STEP_RUN,
    STEP_TAKEN,   /* the last instruction's condition is known to hold */
    STEP_SKIPPED, /* it is known to fail */
    STEP_PROBE,   /* changes nothing, but finds that condition and where the statement would go */
    STEP_SUBSTITUTE, /* runs, and stands for a call */
} StepMode;

/* A statement in its place in a region. Its accesses are numbered as sites, from first_site. */
typedef struct {
    Statement statement;
    StepMode mode;
    unsigned first_site;
} Step;

unsigned step_length(const Step *step); /* how many of the instructions count */
unsigned step_site_count(const Step *step);
bool step_has_doubt(const Step *step);
bool step_is_conditional(const Step *step, unsigned instruction);
