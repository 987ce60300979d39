/* Prints a loop's table, and the functions that runtime/veal/launch.h calls, as C for the ARM. */
#pragma once

#include "hls/veal/outcomes.h"
#include "hls/veal/table.h"
#include "translator/ir/context.h"

/* Nodes are run-time constants of the graph, which may read the block as slack words. */
typedef struct {
    Graph *graph;
    CodeAddress entry;
    const GByteArray *table;
    const GArray *arguments; /* Argument */
    const GArray *outcomes;  /* Outcome */
    NodeId count;
} LoopSource;

/* Adds what the functions read to the context's inputs, and makes room for the block. */
void source_complete_context(const LoopSource *source, Context *context);

/* Defines launch_8400, as translator/rewrite/offload.h describes it. */
char *source_print(const LoopSource *source, const Context *context);
