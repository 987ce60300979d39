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

typedef struct {
    CodeAddress address;
    uint32_t encoding; /* Thumb-2: the first halfword is the upper one */
    uint8_t size;
    Flow flow;
    CodeAddress target;
    bool conditional;  /* by its condition field, an IT block, or as cbz and cbnz are */
    uint8_t it_length; /* of an IT instruction: how many instructions it covers */
    bool in_it_block;  /* covered by an IT instruction */
    /* False for anything without tested semantics, such as system calls, floating point,
     * exclusives and barriers. Flow is still right; transfers is empty. */
    bool lifted;
    TransferList transfers;
    char *text; /* "ldr r0, [r1], #4" */
} Instruction;
