/* What `binhls heap` says of its search and of the allocator that it built. */
#pragma once

#include "flow/heap/heap.h"

#include <jansson.h>
#include <stdio.h>

void heap_summary_print(const HeapOutcome *outcome, FILE *report);
json_t *heap_summary_json(const HeapOutcome *outcome);
