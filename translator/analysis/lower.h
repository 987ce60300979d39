/* Lowering makes a graph self-contained: it fetches its own inputs from the context block and the
 * stack, and stores its own outputs.
 *
 * Needs:   a simplified graph, and a context that has any other inputs, the slack words and the
 *          frame's size.
 * Ensures: a simplified graph whose only input is sp, and the final context. */
#pragma once

#include "translator/ir/context.h"
#include "translator/ir/graph.h"

void lower_graph(Graph *graph, Context *context);

/* Its first step. Drops the outputs that turn out not to change, packs those that share a word, and
 * notes the outputs in the context. */
void lower_settle_outputs(Graph *graph, Context *context);
