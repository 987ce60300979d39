/* Finds the nests that interleave.h can work on. */
#pragma once

#include "hls/circuit/float_plan.h"
#include "translator/analysis/analysis.h"

/* Three hyperblocks in a ring: head, inner loop, tail. The head and the tail may have other ways in
 * and out. */
typedef struct {
    unsigned head, inner, tail;
    Branch *into;       /* from the head to the inner loop */
    Branch *back, *out; /* from there to itself, and to the tail */
    Branch *around;     /* from the tail to the head */
    GArray *gatherers;  /* NodeId: the inner mus that are only or-ed into, as exceptions are */
    unsigned lanes;
} Nest;

/* False, with nothing to clear, if the hyperblock is not the inner loop of such a nest. */
bool nest_find(Graph *graph, const Analysis *analysis, const FloatPlan *floats, unsigned inner,
               Nest *nest);
void nest_clear(Nest *nest);

bool nest_gathers(const Nest *nest, NodeId mu);
