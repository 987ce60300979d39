/* The machine code of the jumps that are written into the program. */
#pragma once

#include "common/address.h"

typedef enum {
    JUMP_NARROW,    /* Thumb's 16-bit b */
    JUMP_BRANCH,    /* b or b.w */
    JUMP_LINK,      /* Thumb-1's bl, which destroys lr */
    JUMP_PUSH_LINK, /* the same after push {lr} */
    JUMP_LOAD,      /* ldr pc, of an absolute address */
    JUMP_ADD,       /* adds to pc a distance loaded into a register */
    JUMP_VIA_STACK, /* the same without a dead register */
} JumpKind;

typedef struct {
    JumpKind kind;
    unsigned scratch; /* for JUMP_ADD: a dead register, r0 to r7 in Thumb */
} JumpForm;

typedef struct {
    uint8_t bytes[24];
    unsigned size; /* depends on the form and the place, but not on the target */
} Jump;

/* To code in the same instruction set, which has to be within the form's reach. */
Jump jump_encode(JumpForm form, CodeAddress from, uint32_t to);
