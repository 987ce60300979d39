/* Gives values to the floating nodes of a graph, for tests that compare them with brute force. */
#pragma once

#include "tests/unit/support/testing.h"
#include "translator/ir/text.h"

/* Fills `values`, by node. The input numbered n, a register or a slot, is inputs[n]. */
void evaluate_nodes(const Graph *graph, const uint32_t *inputs, uint32_t *values);

/* Text that does not parse fails the test. */
Graph *parsed_graph(const char *text);
