/* One decoded and lifted instruction: all that the rest of the translator knows of ARM. */
#pragma once

#include "common/address.h"
#include "translator/ir/transfer.h"

typedef enum {
    FLOW_NEXT,          /* does not write pc */
    FLOW_JUMP,          /* to target */
    FLOW_CALL,          /* to target; the transfers set lr */
    FLOW_RETURN,        /* looks like a return, which only the value written to pc can confirm */
    FLOW_INDIRECT_JUMP, /* jump tables included */
    FLOW_INDIRECT_CALL,
    FLOW_TRAP, /* control does not go on: undefined, or no instruction at all */
} Flow;

static inline bool flow_is_call(Flow flow)
{
    return flow == FLOW_CALL || flow == FLOW_INDIRECT_CALL;
}

/* What a callee may change by the procedure call standard, and what beside sp it keeps. No binary
 * has to follow that, so only guesses may rely on it. */
#define LOCATIONS_SCRATCH ((LOCATION_BIT(4) - 1) | LOCATION_BIT(12) | LOCATION_BIT(LOC_LR))
#define LOCATIONS_PRESERVED (LOCATION_BIT(12) - LOCATION_BIT(4))

/* The architecture's ITSTATE: a condition in the upper half, and 0 outside an IT block. */
typedef uint8_t ItState;

enum { CONDITION_ALWAYS = 14 };

typedef struct {
    CodeAddress address;
    uint32_t encoding; /* Thumb-2: the first halfword is the upper one */
    uint8_t size;
    Flow flow;
    CodeAddress target;
    bool conditional;      /* by its condition field, an IT block, or as cbz and cbnz are */
    uint8_t it_length;     /* of an IT instruction: how many instructions it covers */
    bool in_it_block;      /* covered by an IT instruction */
    uint8_t condition;     /* from its field or its IT block, as the architecture numbers them */
    ItState next_it_state; /* for the instruction that follows */
    uint32_t literal;      /* the data that it loads relative to pc, if literal_bytes is not 0 */
    uint8_t literal_bytes;
    /* False for anything without tested semantics, such as system calls, NEON,
     * exclusives and barriers. Flow is still right. The transfers are then empty, but for reads,
     * which holds all that the instruction may read. */
    bool lifted;
    TransferList transfers;
    LocationSet may_write; /* lifted or not */
    char *text;            /* "ldr r0, [r1], #4" */
} Instruction;

/* Where control falls through to, and where a call comes back. */
static inline CodeAddress instruction_end(const Instruction *instruction)
{
    return instruction->address + instruction->size;
}
