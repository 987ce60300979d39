/* Watches the calls of a program's allocator. It changes nothing in the program, nor its timing. */
#pragma once

#include "common/heap_trace.h"
#include "sim/machine.h"

typedef struct HeapMeter HeapMeter;

/* `entries` holds HeapEntry. Of the program's static data, the lines that the allocator stores to
 * count as its tables, and so does all of `tables`, a link-time range that may be empty.
 *
 * With `traces`, a pointer that comes from no known entry point fails the run. */
HeapMeter *heap_meter_new(Machine *machine, const GArray *entries, PlatformRange tables,
                          bool traces);
void heap_meter_free(HeapMeter *meter);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(HeapMeter, heap_meter_free)

HeapUsage heap_meter_usage(const HeapMeter *meter);
const HeapTrace *heap_meter_trace(const HeapMeter *meter); /* the meter's own */
