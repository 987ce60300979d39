/* Separates what the accelerator's counter and address generators do from what its units compute
 * (Clark et al., section 4.1). */
#pragma once

#include "hls/veal/body.h"
#include "translator/analysis/induction.h"

/* The graph is one from dataflow_build_iterations. */
enum { LOOP_HYPERBLOCK = 1 };

/* A run-time constant: for so many iterations, all the conditions (NodeId) hold but those that
 * this appends to `others`. */
NodeId pace_count(Induction *induction, const GArray *conditions, GArray *others);

/* Whether a mu's value in each iteration is known at the entry. */
bool pace_progression(Induction *induction, NodeId mu, Progression *progression);

/* The mu's value in the first iteration. */
NodeId pace_first_value(Graph *graph, NodeId mu);

/* address = stream + offset + (index << shift) */
typedef struct {
    Progression stream;
    uint32_t offset;
    NodeId index; /* or NO_NODE */
    unsigned shift;
} StreamAddress;

StreamAddress pace_address(Induction *induction, const Node *access);
