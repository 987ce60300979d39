/* Linear forms: a value as a constant plus a sum of terms, modulo 2^32. */
#pragma once

#include "translator/ir/graph.h"

enum { LINEAR_MAX_TERMS = 8 };

/* coefficient * atom * (iterations of the loop so far). Either factor may be missing. */
typedef struct {
    NodeId atom;   /* or NO_NODE */
    unsigned loop; /* or NO_VERTEX */
    uint32_t coefficient;
} Term;

typedef struct {
    uint32_t constant;
    unsigned count;
    Term terms[LINEAR_MAX_TERMS]; /* sorted, none zero */
} Linear;

Linear linear_of_atom(NodeId atom);

/* sum += factor * addend. Returns false, with the sum spoilt, if there are too many terms. */
bool linear_add(Linear *sum, const Linear *addend, uint32_t factor);
bool linear_add_term(Linear *sum, Term term);

bool linear_same_terms(const Linear *a, const Linear *b);
bool linear_counts_loops(const Linear *form);

/* The least value of a term whose atom has these bits, and how much more it can be. Returns false
 * if that is `limit` or more. */
bool linear_bound_term(Term term, Bits bits, uint32_t limit, uint32_t *least, uint32_t *spread);

/* A node that computes a form which counts no loop. Equal forms give the same node. */
NodeId linear_to_node(Graph *graph, const Linear *form);
