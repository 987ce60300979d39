/* A region's floating-point units. One hyperblock runs at a time, so all of them share the units,
 * and the schedule says which operator has which unit in each step. */
#pragma once

#include "hls/circuit/area.h"
#include "hls/circuit/signals.h"

typedef struct FloatPool FloatPool;

FloatPool *float_pool_new(Signals *signals, const Timetable *timetable);
void float_pool_free(FloatPool *pool);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FloatPool, float_pool_free)

/* The value of a node of OPF_FLOAT or OPF_PART, in the step in which it appears. */
const char *float_pool_result(const FloatPool *pool, NodeId id);

/* Shared units are reached through ports, and the region's own through wires. */
void float_pool_ports(const FloatPool *pool, GString *out);
void float_pool_declare(const FloatPool *pool, GString *out);

/* The units, with the multiplexers of their operands. */
AreaEstimate float_pool_print(const FloatPool *pool, GString *out);

unsigned float_pool_most_units(const FloatPool *pool); /* of one kind */
