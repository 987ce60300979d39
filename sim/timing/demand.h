/* What an instruction demands of the pipeline: a unit, the registers it waits for, and those it
 * makes others wait for. That is all the decoding that timing needs; Unicorn does the rest. It
 * shares nothing with the translator's decoder, and accepts every encoding. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* r0 to r14, the flags, FPSCR, then the VFP registers as 64 words. pc is never waited for. */
typedef unsigned __int128 RegisterSet;
#define REGISTER_FLAGS ((RegisterSet)1 << 15)
#define REGISTER_FPSCR ((RegisterSet)1 << 16)
enum { REGISTER_VFP_SHIFT = 32 };

typedef enum {
    UNIT_ALU,
    UNIT_REGISTER_SHIFT,
    UNIT_LOAD,
    UNIT_STORE,
    UNIT_MULTIPLY,
    UNIT_LONG_MULTIPLY,
    UNIT_DIVIDE,
    UNIT_FLOAT,
    UNIT_SINGLE_DIVIDE,
    UNIT_DOUBLE_DIVIDE,
    UNIT_SYSTEM_CALL,
    UNIT_IT,
} Unit;

typedef enum {
    FLOW_NEXT,
    FLOW_UNMASK, /* may enable interrupts */
    FLOW_YIELD,  /* yield and wfe */
    FLOW_SLEEP,  /* wfi */
    /* The rest write pc. */
    FLOW_BRANCH,
    FLOW_CALL,
    FLOW_RETURN,
    FLOW_INDIRECT,
} Flow;

/* After the architecture's 14 conditions come the tests of cbz and cbnz. */
enum { CONDITION_ALWAYS = 14, CONDITION_ZERO = 16, CONDITION_NONZERO };

typedef enum { STATE_ARM = 1, STATE_THUMB, STATE_THUMB_IN_IT } InstructionState;

typedef struct {
    RegisterSet reads, writes;
    RegisterSet results; /* the writes that take the unit's latency, as write-back does not */
    uint8_t last_word;   /* the bit of `results` that a load fills last; the rest fill upwards */
    uint8_t unit, flow;
    uint8_t words;     /* that a load or a store moves */
    uint8_t condition; /* its own; that of an IT block is not here */
    uint8_t it;        /* the IT state that it sets up */
    uint8_t bytes;
} Demand;

/* `code` has four readable bytes. */
Demand demand_decode(const uint8_t *code, InstructionState state);
