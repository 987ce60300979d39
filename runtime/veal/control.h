/* The loop accelerator's control format. The mapper includes this file, and the RTL's package is
 * generated from it. docs/veal.md describes the machine.
 *
 * The doorbell takes the address of a block of words. The first is the address of a list of
 * records, the second the most iterations to run, and the rest are arguments. A record is three
 * words: a head, and the words X and Y. The records set the machine up, run it, and store what it
 * leaves. */
#pragma once

/* What the claim register answers. It changes with this format. */
#define VEAL_IDENTITY 0x5645a104

#define VEAL_BLOCK_CODE 0
#define VEAL_BLOCK_COUNT 1
#define VEAL_RECORD_WORDS 3

/* The geometry registers hold one byte for each of these, from the first register's lowest on. */
#define VEAL_GEOMETRY_CCAS 0
#define VEAL_GEOMETRY_INTEGER_UNITS 1
#define VEAL_GEOMETRY_REGISTERS 2
#define VEAL_GEOMETRY_MAX_INTERVAL 3
#define VEAL_GEOMETRY_LOAD_STREAMS 4
#define VEAL_GEOMETRY_LOAD_GENERATORS 5
#define VEAL_GEOMETRY_STORE_STREAMS 6
#define VEAL_GEOMETRY_STORE_GENERATORS 7
#define VEAL_GEOMETRY_CLOCK_DIVIDER 8
#define VEAL_GEOMETRY_FLOAT_UNITS 9
#define VEAL_GEOMETRY_FLOAT_REGISTERS 10

/* The largest geometry that the format can describe. */
#define VEAL_MAX_CCAS 8
#define VEAL_MAX_INTEGER_UNITS 24
#define VEAL_MAX_REGISTERS 64
#define VEAL_MAX_FLOAT_UNITS 8
#define VEAL_MAX_FLOAT_REGISTERS 32
#define VEAL_MAX_INTERVAL 32
#define VEAL_MAX_GENERATORS 8
#define VEAL_MAX_INDEX_UNITS 4
#define VEAL_MAX_SLOTS 8 /* streams on one generator */

/* The same in every geometry. A latency is the steps from an issue to the first use. */
#define VEAL_MAX_STAGES 16
#define VEAL_FIFO_DEPTH 4 /* iterations */
#define VEAL_CCA_LATENCY 2
#define VEAL_MULTIPLY_LATENCY 3 /* and of a division, which stalls everything for the rest */
#define VEAL_LOAD_LATENCY 5
#define VEAL_MAX_FLOAT_LATENCY 14
#define VEAL_DROP_STEP 4 /* after the issue of a load that memory refuses */

/* The head. Its low half is the argument's word in the block, or 0 for none, up to STRIDE. From
 * INTEGER on, it is the stage and then details. */
#define VEAL_HEAD_KIND 28
#define VEAL_HEAD_UNIT 22  /* or register */
#define VEAL_HEAD_CYCLE 16 /* or a generator's slot, or a register's file */
#define VEAL_HEAD_DETAIL 4

/* An ACCESS is for a generator of loads, or for one of these, whose units count from here. An index
 * unit fetches A and scales it, for any generator. */
#define VEAL_INDEX_UNITS 16
#define VEAL_STORE_GENERATORS 32

/* The kinds. "The value" is the argument plus X. Operands A to D are the bytes of X. */
#define VEAL_RECORD_END 0
#define VEAL_RECORD_OUTPUT 1   /* stores a register in the argument's word */
#define VEAL_RECORD_COUNT 2    /* the same for the number of iterations that were completed */
#define VEAL_RECORD_RUN 3      /* at most the argument's iterations. Y has the fields below */
#define VEAL_RECORD_REGISTER 4 /* sets a register to the value */
#define VEAL_RECORD_ADDRESS 5  /* sets a stream's address to the value, and its stride to Y */
#define VEAL_RECORD_STRIDE 6   /* sets its stride to the value */
#define VEAL_RECORD_INTEGER 7  /* the detail is the opcode, D the destination, Y an immediate */
#define VEAL_RECORD_CCA 8      /* the low bytes of Y are its two destinations */
#define VEAL_RECORD_IMMEDIATES 9
#define VEAL_RECORD_LOW_CELLS 10
#define VEAL_RECORD_HIGH_CELLS 11
#define VEAL_RECORD_ACCESS 12 /* A index, B data, C predicate, D the stage of a drop */
#define VEAL_RECORD_SHIFT 13  /* bit n of Y and X: register n takes the value of register n - 1 */
#define VEAL_RECORD_DECIDE 14 /* unless A holds, this iteration and all later ones are dropped */
#define VEAL_RECORD_FLOAT 15  /* D the destination, Y an immediate */

/* The unit of a SHIFT is one of the first two, and LOW then stands for both words. */
#define VEAL_FILE_INTEGER 0
#define VEAL_FILE_LOW 1        /* of the floating-point registers */
#define VEAL_FILE_HIGH 2       /* can only be set */
#define VEAL_FILE_EXCEPTIONS 3 /* what was set, and what whole iterations have raised */

#define VEAL_RUN_STAGES 8       /* above the interval */
#define VEAL_RUN_MUST_FINISH 16 /* to stop early is a fault */

/* The detail of an access or a decision. */
#define VEAL_DETAIL_NEGATED 0 /* the predicate */
#define VEAL_DETAIL_SIGNED 1
#define VEAL_DETAIL_SIZE 2       /* two bits: log2 of the bytes */
#define VEAL_DETAIL_SHIFT 4      /* two bits: of the index */
#define VEAL_DETAIL_SLOT 6       /* three bits */
#define VEAL_DETAIL_INDEX_UNIT 9 /* two bits */
#define VEAL_DETAIL_INDEXED 11

/* That of a floating-point operation has NEGATED too. C is its predicate, unless it is fused. */
#define VEAL_DETAIL_MODE 1 /* of a sum or a comparison; a conversion's is B */
#define VEAL_DETAIL_DOUBLE 2
#define VEAL_DETAIL_OPERATION 3 /* four bits */
#define VEAL_DETAIL_LATENCY 7   /* four bits */
#define VEAL_DETAIL_RAISES 11   /* its exceptions count if the predicate holds */

/* An operand is one of these plus an index of six bits. Only a register is a destination. */
#define VEAL_FROM_CONSTANT 0x00 /* 0, 1, or the unit's first or second immediate */
#define VEAL_FROM_REGISTER 0x40
#define VEAL_FROM_STREAM 0x80 /* eight times the generator, plus the slot */
#define VEAL_FROM_RESULT 0xc0 /* of the step before: two for each integer unit, then each CCA */
/* Only these have a high word, and only floating-point units read it. */
#define VEAL_FROM_FLOAT_RESULT 0x10 /* two for each unit: of a move, and of a pipeline */
#define VEAL_FROM_FLOAT_REGISTER 0x20

/* Opcodes. A CCA's logic cells have those up to XOR, and its other cells those up to SLT. */
#define VEAL_OP_AND 0
#define VEAL_OP_OR 1
#define VEAL_OP_XOR 2
#define VEAL_OP_ADD 3
#define VEAL_OP_SUB 4
#define VEAL_OP_EQ 5
#define VEAL_OP_ULT 6
#define VEAL_OP_SLT 7
#define VEAL_OP_SHL 8
#define VEAL_OP_SHR 9
#define VEAL_OP_SAR 10
#define VEAL_OP_ROR 11
#define VEAL_OP_SELECT 12 /* C ? A : B */
#define VEAL_OP_CLZ 13
#define VEAL_OP_EXTEND_BYTE 14
#define VEAL_OP_EXTEND_HALF 15
#define VEAL_OP_MUL 16 /* these come out of a unit's second result */
#define VEAL_OP_UMULH 17
#define VEAL_OP_SMULH 18
#define VEAL_OP_UDIV 20 /* only on the first unit */
#define VEAL_OP_SDIV 21

/* The operations of a floating-point unit: the pipelines of rtl/fpu, and two moves. */
#define VEAL_FLOAT_ADD 0
#define VEAL_FLOAT_MULTIPLY 1
#define VEAL_FLOAT_COMPARE 2
#define VEAL_FLOAT_RESIZE 3
#define VEAL_FLOAT_FROM_INTEGER 4
#define VEAL_FLOAT_TO_INTEGER 5
#define VEAL_FLOAT_FUSED 6 /* these three only on the first unit */
#define VEAL_FLOAT_DIVIDE 7
#define VEAL_FLOAT_ROOT 8
#define VEAL_FLOAT_JOIN 9  /* the double whose low word is A, and whose high word is B */
#define VEAL_FLOAT_HIGH 10 /* A's high word */
