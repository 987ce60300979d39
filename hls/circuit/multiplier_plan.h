/* Whether a circuit's integer products have multipliers of their own, or take turns on a few. */
#pragma once

#include "hls/circuit/operators.h"

/* Products of one kind can share a unit. The lower word's kinds go by its wide operands. */
typedef enum {
    PRODUCT_NARROW,
    PRODUCT_HALF_WIDE,
    PRODUCT_WIDE,
    PRODUCT_UPPER_SIGNED,
    PRODUCT_UPPER_UNSIGNED,
    PRODUCT_KINDS
} ProductKind;

typedef struct {
    unsigned units[PRODUCT_KINDS]; /* at most; 0 if each product has its own */
} MultiplierPlan;

/* Shares only if the products would take more than `budget` of the chip's multipliers. Each kind
 * gets one unit even if that exceeds it. Needs a placed graph. */
MultiplierPlan multiplier_plan(const Graph *graph, unsigned budget);

ProductKind product_kind(const Graph *graph, const Width *widths, NodeId id);

/* How many units a node shares with others of its kind; 0 if it is not such a product. */
unsigned multiplier_plan_units(const MultiplierPlan *plan, const Graph *graph, const Width *widths,
                               NodeId id);

/* Of a unit that takes any product of the kind. */
OperatorCost multiplier_unit_cost(ProductKind kind);
