/* A region's inputs: the run-time constants that are known at its entry. The first half makes nodes
 * for them, and the second tells how each reaches the code that needs it. */
#pragma once

#include "translator/elf/image.h"
#include "translator/ir/context.h"
#include "translator/ir/graph.h"

/* sp at the entry, plus an offset. */
NodeId inputs_stack_address(Graph *graph, int32_t offset);

/* Where a link-time address lies once the program is loaded. */
NodeId inputs_run_time_address(Graph *graph, const Image *image, uint32_t address);

/* What a location holds at the entry. */
NodeId inputs_location(Graph *graph, Location location);

/* The constant that a load yields, or NO_NODE if its memory could change. */
NodeId inputs_literal(Graph *graph, const Image *image, NodeId address, unsigned bytes);

/* Only sp is handed over directly. Every other input lies on the stack, in a slot or in the context
 * block, at an offset from sp. */
bool inputs_is_on_stack(const Node *node);
int32_t inputs_offset(const Node *input, const Context *context);
uint8_t inputs_bytes(const Node *input);

/* Makes room in the context block for a node, if it is an input that has to be passed there. */
void inputs_note(const Node *node, Context *context);

/* The same for all that a value is computed from. */
void inputs_note_sources(const Graph *graph, NodeId id, Context *context);
