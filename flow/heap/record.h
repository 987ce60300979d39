/* heap.json: what a bundle says of its allocator, for `run --stats` and for people. */
#pragma once

#include "flow/heap/heap.h"
#include "sim/heap_meter.h"

#define HEAP_RECORD_PATH "heap.json"

/* `entries` and `tables` are as heap_meter_new() takes them. */
void heap_record_add(Bundle *bundle, const HeapOutcome *outcome, const GArray *entries,
                     PlatformRange tables);

/* A meter for the allocator that the bundle records or, failing that, that the symbols name; NULL
 * if there is none. The bundle may be NULL. */
HeapMeter *heap_record_meter(Machine *machine, const Image *image, const Bundle *bundle);

/* The `heap` member of the statistics. */
json_t *heap_usage_json(const HeapUsage *usage);
