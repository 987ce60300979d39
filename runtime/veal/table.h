/* The loop table: a loop as the static half leaves it in the program, for any geometry.
 *
 * A loop is one phase, or several that each run a strip of iterations in turn. The table has no
 * pointers: a VealLoop is followed by its phases, and a VealPhase by its arrays. */
#pragma once

#include "runtime/veal/control.h"

#include <stdbool.h>
#include <stdint.h>

enum { VEAL_MAX_OPS = 127, VEAL_MAX_VALUES = 250, VEAL_NONE = 255 };

/* After the integer opcodes of control.h. The last two are values, but not operations. */
enum { VEAL_FLOAT = 31, VEAL_LOAD, VEAL_STORE, VEAL_DECIDE, VEAL_CONSTANT, VEAL_INVARIANT };

/* A store's operands. A load has only the first, and a decision's is its predicate. */
enum { VEAL_INDEX, VEAL_DATA, VEAL_PREDICATE, VEAL_OPERANDS };

typedef struct {
    uint8_t code;
    uint8_t in[VEAL_OPERANDS]; /* values, or VEAL_NONE */
    uint8_t carried;           /* bit n: operand n is the value of the iteration before */
    /* A word of the block, or 0. It holds an invariant, a stream's first address, or what an
     * operation counts as having given before the first iteration. */
    uint8_t argument;
    union {
        uint8_t stride_argument;
        uint8_t high_argument; /* of a double: the same as `argument`, for its high word */
    };
    uint8_t is_result; /* its value in the last whole iteration goes back to the argument */
    uint32_t detail;   /* of an access, a decision or VEAL_FLOAT, as in a record */
    uint32_t number;   /* a constant, or what to add to a stream's argument */
    uint32_t stride;
} VealOp;

/* One access must not overtake another of so many iterations before. */
typedef struct {
    uint8_t earlier, later, distance, unused;
} VealOrder;

/* Operations that a CCA can do as one. Without a CCA they run one by one. */
enum { VEAL_CCA_INPUTS = 4, VEAL_CCA_OUTPUTS = 2, VEAL_CCA_CELLS = 15 };
typedef struct {
    uint8_t in[VEAL_CCA_INPUTS], carried;
    uint8_t out[VEAL_CCA_OUTPUTS];
    uint8_t size;
    union {
        uint8_t cells[VEAL_CCA_CELLS + 1];
        uint32_t cell_words[(VEAL_CCA_CELLS + 1) / 4];
    };
} VealGroup;

typedef enum {
    VEAL_UNIT_INTEGER,
    VEAL_UNIT_DIVIDER,
    VEAL_UNIT_CCA,
    VEAL_UNIT_DECIDE,
    VEAL_UNIT_LOAD,
    VEAL_UNIT_STORE,
    VEAL_UNIT_FLOAT,
    VEAL_UNIT_FIRST_FLOAT,
    VEAL_UNIT_NONE,
} VealUnit;

/* A task may not start before a value of so many iterations before is ready. */
typedef struct {
    uint8_t value, distance;
    uint8_t position; /* of an operand: its lowest bit in the control word */
    uint8_t lead;     /* of any other: by how many steps the task may start sooner */
} VealNeed;

/* What is scheduled: one operation, or a group on a CCA. One more task, the gate, takes no unit. It
 * comes after the loads and the decision, any of which may drop the iteration, and before the
 * stores and results, which cannot be undone. It counts as giving the value after the phase's last.
 */
typedef struct {
    uint8_t unit, latency;
    uint8_t least_groups; /* in use, for it to run: 0, or for a group its number from 1 on */
    uint8_t depth;        /* the steps before it in an iteration, if units were plenty */
    uint8_t out[VEAL_CCA_OUTPUTS]; /* twice the same if it gives one value */
    uint8_t follows;               /* it needs a task of its own iteration that is listed earlier */
    uint8_t operand_count;
    uint16_t placed_count; /* of the first operands: their tasks are listed earlier */
    uint16_t wait_count;   /* of the needs after the operands */
    uint16_t bytes;        /* of a group, with its members, which come right after it */
    uint16_t detail;       /* as in its record's head */
    uint32_t constants;    /* the operands that its control word holds, which are no needs */
    uint32_t immediates[2];
    VealNeed needs[];
} VealTask;

typedef enum {
    VEAL_HINTS_NONE,   /* the mapper finds the groups and the swing order */
    VEAL_HINTS_HEIGHT, /* it finds the groups, and orders by height */
    VEAL_HINTS_STATIC, /* the table has all that does not depend on the geometry */
} VealHints;

/* Followed by VealOp[value_count], operations first, and VealOrder[order_count]. With static hints
 * come VealGroup[group_count], the largest first; the agenda, which is all tasks in the order in
 * which to schedule them; and for each number of groups in use, from 0 on, a byte with the length
 * of the longest recurrence. */
typedef struct {
    uint16_t bytes; /* with its arrays; a multiple of 4 */
    uint16_t order_count;
    uint8_t op_count, value_count, group_count;
    uint8_t hints;
    uint8_t integer_ops, divisions, loads, stores;
    uint16_t agenda_bytes;
    uint8_t indexes;
    uint8_t must_finish; /* a load that memory refuses is a fault, and does not just end the run */
    uint8_t float_ops, first_float_ops; /* the latter are those that only the first unit has */
    uint8_t exceptions;                 /* the word of the block that gathers them, or 0 */
    uint8_t unused;
} VealPhase;

typedef struct {
    uint16_t phase_count;
    uint16_t software_cycles; /* of one iteration */
    uint16_t entry_cycles;    /* that an offload costs the CPU */
    uint16_t rolling;         /* iterations of the phase for each of the program's */
    uint32_t code_words;      /* that its records can take, on any geometry */
} VealLoop;

/* The iterations that a loop of several phases runs at a time. */
enum { VEAL_STRIP = 64 };

/* A word of the block after those of control.h: the iterations that are done. */
enum { VEAL_BLOCK_DONE = VEAL_BLOCK_COUNT + 1, VEAL_BLOCK_ARGUMENTS };

static inline unsigned veal_float_operation(uint32_t detail)
{
    return detail >> VEAL_DETAIL_OPERATION & 15;
}

static inline bool veal_needs_first_float(uint32_t detail)
{
    return veal_float_operation(detail) >= VEAL_FLOAT_FUSED &&
           veal_float_operation(detail) <= VEAL_FLOAT_ROOT;
}

static inline const VealOp *veal_ops(const VealPhase *phase)
{
    return (const VealOp *)(phase + 1);
}

static inline const VealOrder *veal_orders(const VealPhase *phase)
{
    return (const VealOrder *)(veal_ops(phase) + phase->value_count);
}

static inline const VealTask *veal_next_task(const VealTask *task)
{
    return (const VealTask *)(task->needs + task->operand_count + task->wait_count);
}

/* The same, but past a group's members. */
static inline const VealTask *veal_task_beyond(const VealTask *task)
{
    return (const VealTask *)((const uint8_t *)task + task->bytes);
}

static inline const VealPhase *veal_next_phase(const VealPhase *phase)
{
    return (const VealPhase *)((const uint8_t *)phase + phase->bytes);
}
