/* One iteration of a loop, as operations of the accelerator. It is the loop table's form of a phase
 * without the limits on its size, and with expressions where the table has words of the block. */
#pragma once

#include "runtime/veal/table.h"
#include "translator/ir/graph.h"

#define NO_OP G_MAXUINT

typedef struct {
    unsigned op; /* or NO_OP */
    bool is_carried;
} Use;

#define NO_USE ((Use){NO_OP, false})

/* A run-time constant that changes from one iteration to the next in a known way. */
typedef struct {
    NodeId first;
    NodeId step;  /* or NO_NODE */
    NodeId later; /* if set, the value in every iteration but the first */
} Progression;

typedef struct {
    unsigned code;
    Use in[VEAL_OPERANDS];
    uint32_t detail, number;
    CodeAddress origin;
    /* An invariant, or a stream's address less its number. For another operation that has one, the
     * value that the next iteration receives from it. */
    Progression value;
    NodeId mu; /* of an operation whose value only the accelerator can tell: what it stands for */
    bool is_result;
    bool is_double; /* its value has a high word, for which these are what `value` and `mu` are: */
    Progression high;
    NodeId high_mu;
    NodeId exceptions; /* the mu that gathers those that it raises, if they count */
    NodeId access;     /* in the graph */
    bool is_certain;   /* a load that the program makes in every iteration */
} BodyOp;

typedef struct {
    unsigned earlier, later, distance;
} BodyOrder;

typedef struct {
    Graph *graph;
    GArray *ops;    /* BodyOp; an operand comes first unless it is carried */
    GArray *orders; /* BodyOrder */
} Body;

Body *body_new(Graph *graph);
void body_free(Body *body);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Body, body_free)

static inline BodyOp *body_op(const Body *body, unsigned index)
{
    return AT(body->ops, BodyOp, index);
}

static inline bool body_op_is_leaf(const BodyOp *op)
{
    return op->code >= VEAL_CONSTANT;
}

static inline bool body_op_accesses(const BodyOp *op)
{
    return op->code == VEAL_LOAD || op->code == VEAL_STORE;
}

static inline bool body_op_is_indexed(const BodyOp *op)
{
    return body_op_accesses(op) && op->in[VEAL_INDEX].op != NO_OP;
}

/* Whether it matters even if nothing uses it. */
static inline bool body_op_is_root(const BodyOp *op)
{
    return body_op_accesses(op) || op->code == VEAL_DECIDE || op->is_result || op->exceptions;
}

/* An operation without operands. */
BodyOp body_blank(unsigned code, CodeAddress origin);
Use body_add(Body *body, BodyOp op);
Use body_add_binary(Body *body, unsigned code, CodeAddress origin, Use a, Use b);

/* Marks, by operation, one and all that it is computed from within an iteration, or also across. */
void body_mark_sources(const Body *body, unsigned index, bool across, bool *marks);

/* Keeps the marked operations, and the orders between them. */
void body_keep(Body *body, const bool *marks);

/* Moves operands that come too late up to their users. */
void body_sort(Body *body);

bool body_has_floats(const Body *body);

/* Drops what no root needs. */
void body_prune(Body *body);

/* The progression's value after so many iterations. */
NodeId progression_after(Graph *graph, Progression progression, NodeId iterations);
