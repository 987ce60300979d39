/* What operations.c, floats.c and mus.c share while they select a body. */
#pragma once

#include "hls/veal/exceptions.h"
#include "hls/veal/pace.h"

typedef struct {
    Induction *induction;
    Graph *graph;
    const Branch *back;
    Body *body;
    GHashTable *uses; /* NodeId -> Use, for what has been selected */
    bool regroups;
    GArray *mus; /* NodeId: each is a placeholder, until its next value is selected */
    const Exceptions *exceptions;
    const char *refusal;
} Selection;

/* operations.c */
Use selection_value(Selection *selection, NodeId id);
const Use *selection_known(const Selection *selection, NodeId id); /* or NULL */
void selection_remember(Selection *selection, NodeId id, Use use);
/* A predicate in an iteration that goes round, or with VEAL_DETAIL_NEGATED its opposite. */
Use selection_predicate(Selection *selection, NodeId predicate, uint32_t *detail);

/* floats.c. The raisers come before the mus are closed, and the doubles after. */
void floats_select_raisers(Selection *selection);
Use floats_select(Selection *selection, NodeId id); /* of OPF_FLOAT, or OP_HIGH */
void floats_carry_doubles(Body *body);

/* mus.c. The results are marked last. */
void mus_close(Selection *selection);
void mus_mark_results(Selection *selection);
