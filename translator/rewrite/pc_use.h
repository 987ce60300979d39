/* Instructions that read pc as data, and the same instructions reading another register. */
#pragma once

#include "translator/arm/instruction.h"

typedef enum {
    PC_UNUSED,
    PC_ADDRESS,      /* adr: sets `result` to the address */
    PC_LITERAL_WORD, /* ldr: sets `result` to the word at the address */
    PC_OPERAND,      /* does the same as `encoding` with a register that holds the address */
    PC_UNKNOWN,
} PcUseKind;

typedef struct {
    PcUseKind kind;
    uint32_t address;
    Location result;
    uint32_t encoding; /* of a literal too; the register's number is missing, at `shift` */
    unsigned shift;
} PcUse;

/* Not for branches and calls. `version` is the architecture's. */
PcUse pc_use(const Instruction *instruction, unsigned version);
