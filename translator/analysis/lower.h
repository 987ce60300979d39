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

/* Adds a node to the context's inputs, if it is one that has to be passed there. */
void lower_note_input(const Node *node, Context *context);

/* Where an input other than sp is to be found, relative to sp. */
int32_t lower_input_offset(const Node *input, const Context *context);
