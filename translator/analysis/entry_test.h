/* Prints what a region's stub has to find out before each entry as a C function for the ARM; see
 * translator/rewrite/offload.h. */
#pragma once

#include "translator/ir/context.h"
#include "translator/ir/graph.h"

typedef struct {
    char *name;
    NodeId is_needed;
    NodeId slack;         /* or NO_NODE */
    unsigned slack_index; /* its word in the context block */
} EntryEdge;

/* All nodes are run-time constants of one graph. */
typedef struct {
    const Graph *graph;
    CodeAddress entry;
    NodeId pays;         /* a predicate: the entry is long enough for hardware */
    NodeId is_safe;      /* a predicate: the region's assumptions hold */
    const GArray *edges; /* EntryEdge */
} EntryTest;

/* Adds what the test reads to the context's inputs. */
void entry_test_inputs(const EntryTest *test, Context *context);

bool entry_test_is_empty(const EntryTest *test);

/* An estimate of the ARM's cycles for a test that passes with every edge off. */
unsigned entry_test_cycles(const EntryTest *test);

/* The offsets from sp (int32_t) of the words that the test reads, if to compare them all with the
 * last entry's costs far less than the test. Otherwise NULL. */
GArray *entry_test_remembered(const EntryTest *test, const Context *context);

char *entry_test_print(const EntryTest *test, const Context *context);
