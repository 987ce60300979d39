/* Builds the transfers of one instruction.
 *
 * A lifting function computes values and assigns them to locations. Assignments take effect
 * together when it returns, so every read sees the state from before the instruction. */
#pragma once

#include "translator/arm/form.h"
#include "translator/arm/instruction.h"
#include "translator/ir/float_op.h"

struct Lifter {
    Instruction instruction;
    Transfer items[MAX_TRANSFERS];
    Operand assigned[LOC_TEMPORARY]; /* for each location in instruction.transfers.writes */
    bool refused;
};

/* Completes lifter->instruction from its form. False if the operands are UNPREDICTABLE. */
bool lifter_run(Lifter *lifter, const Form *form, const Fields *fields);

/* The same in two halves, for transfers that no form describes. */
void lifter_begin(Lifter *lifter);
bool lifter_finish(Lifter *lifter);

static inline Operand constant(uint32_t value)
{
    return (Operand){OPERAND_CONSTANT, value};
}

static inline Operand location(unsigned which)
{
    return (Operand){OPERAND_LOCATION, which};
}

static inline Operand link_address(uint32_t address)
{
    return (Operand){OPERAND_ADDRESS, address};
}

static inline bool in_thumb(const Lifter *lifter)
{
    return address_is_thumb(lifter->instruction.address);
}

static inline void refuse_if(Lifter *lifter, bool unpredictable)
{
    lifter->refused |= unpredictable;
}

/* Reading pc gives the address two instructions ahead; as a base, rounded down to a word. */
Operand lifter_register(const Lifter *lifter, unsigned number);
Operand lifter_base(const Lifter *lifter, unsigned number);

/* Operators, folded where the operands allow. */
Operand emit(Lifter *lifter, Op op, Operand a, Operand b);
Operand emit_constant(Lifter *lifter, Op op, Operand a, uint32_t b);
Operand emit_mux(Lifter *lifter, Operand predicate, Operand if_true, Operand if_false);
Operand emit_not(Lifter *lifter, Operand predicate);
Operand emit_is_negative(Lifter *lifter, Operand word);
Operand emit_bit_field(Lifter *lifter, Operand word, unsigned lowest, unsigned width,
                       bool is_signed);
Operand emit_load(Lifter *lifter, Operand address, unsigned bytes);
void emit_store(Lifter *lifter, Operand address, Operand data, unsigned bytes);

/* A long integer or a floating-point value. The high word of a single is the constant 0. */
typedef struct {
    Operand low, high;
} Wide;

/* Takes as many operands as the operation has. Its low word also leads to its exceptions. */
Wide emit_float(Lifter *lifter, FloatOperation operation, const Wide *operands);

void emit_write(Lifter *lifter, unsigned destination, Operand value);
void emit_write_pc(Lifter *lifter, Flow flow, Operand target);

/* Makes everything that is emitted from here on depend on a predicate. */
void emit_guard(Lifter *lifter, Operand predicate);

/* Leaves the instruction to the CPU whenever a predicate holds, which nothing else may use. */
void emit_doubt(Lifter *lifter, Operand predicate);

/* Leaves the instruction to the CPU, with what it reads and may write among our locations. */
void lifter_leave_unlifted(Lifter *lifter, LocationSet reads, LocationSet may_write);
