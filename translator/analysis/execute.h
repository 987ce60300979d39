/* Symbolic execution of a region's steps: transfers in, graph nodes out. */
#pragma once

#include "translator/analysis/guards.h"
#include "translator/ir/graph.h"

/* A state is an array of nodes, one for each variable: first the machine's locations, then two for
 * each stack slot, then whatever the caller adds. */
static inline unsigned variable_of_slot(unsigned slot)
{
    return LOC_TEMPORARY + 2 * slot;
}

/* A predicate: whether the slot has been stored to, and so has to be written back. */
static inline unsigned variable_of_dirty(unsigned slot)
{
    return variable_of_slot(slot) + 1;
}

/* The slot that either kind of variable belongs to. */
static inline unsigned slot_of_variable(unsigned variable)
{
    return (variable - LOC_TEMPORARY) / 2;
}

typedef struct {
    Graph *graph;
    const Image *image;
    const Stack *stack;
    const Guards *guards; /* or NULL */
    unsigned hyperblock;
    bool patient; /* for the loads */

    NodeId *state;
    NodeId reached; /* the predicate under which execution is here */
    NodeId guard;   /* the condition of the latest instruction */
    bool has_stored;
} Executor;

void execute_step(Executor *executor, const Step *step);

/* Tests the guards and doubts of a step before any of it takes effect, and returns the predicate
 * that one fails. `passed` lists the violations (NodeId) that cannot occur here; this adds to it.
 */
NodeId execute_guards(Executor *executor, const Step *step, GArray *passed);
