/* The dataflow graph, after Budiu's Pegasus.
 *
 * A region is a set of hyperblocks: acyclic pieces of code in which branches have become
 * predicates and multiplexers. Control leaves a hyperblock by exactly one of its branches, whose
 * etas send values to the mus of the target. A hyperblock that branches to itself is a loop, and
 * becomes a pipeline. Tokens order the accesses that may touch the same memory.
 *
 * Only mus and effects belong to a hyperblock from the start. Other nodes are shared by all who
 * ask for the same value, and float until place.h gives them a home. A value may be used wherever
 * its hyperblock dominates, and is then the one from that hyperblock's latest iteration. */
#pragma once

#include "common/address.h"
#include "common/array.h"
#include "translator/ir/bits.h"
#include "translator/ir/float_op.h"
#include "translator/ir/shape.h"

typedef uint32_t NodeId;
#define NO_NODE 0
#define NO_SITE UINT32_MAX /* an access that the program does not have */

/* The operands of an access. */
enum { IN_ADDRESS, IN_PREDICATE, IN_TOKEN, IN_DATA };

typedef struct {
    Op op;
    NodeId in[MAX_OPERANDS];
    uint32_t number; /* a constant's value, an access's signed 16-bit offset, and so on */
    uint8_t bytes;   /* of an access, a slot or a floating-point format */
    bool patient;    /* a load that is seldom wanted, and so waits for its predicate */
    bool optional;   /* a load that the program does not make: it goes if it has no user */
    Bits bits;
    unsigned hyperblock;
    CodeAddress origin;
    uint32_t site; /* of an access: the same in every graph that is built from one region */
} Node;

typedef struct {
    NodeId mu, value;
} Eta;

typedef struct {
    unsigned target;
    NodeId predicate;
    NodeId token;  /* the accesses to finish before leaving */
    GArray *etas;  /* Eta; a mu that is left out holds nothing of interest afterwards */
    double weight; /* how often it is taken, measured or guessed */
} Branch;

typedef struct {
    CodeAddress address;
    GArray *mus;         /* NodeId, those of tokens too */
    GArray *effects;     /* NodeId, in program order */
    GArray *branches;    /* Branch; at most one goes to this hyperblock itself */
    unsigned iterations; /* of the program's loop that one pass through it does */
} Hyperblock;

typedef struct {
    GPtrArray *chunks; /* of nodes, which therefore never move */
    NodeId node_count;
    GHashTable *shared;     /* Node -> NodeId, for all that float */
    GHashTable *deductions; /* a cache for predicate.h */
    GPtrArray *hyperblocks; /* the first is the entry, and nothing branches to it */
    CodeAddress origin;     /* given to new nodes */
} Graph;

enum { GRAPH_CHUNK_NODES = 1024 };

/* NOLINTNEXTLINE(bugprone-macro-parentheses): the first argument is declared. */
#define FOR_EACH_NODE(id, graph) for (NodeId id = 1; id < (graph)->node_count; (id)++)

Graph *graph_new(void);
void graph_free(Graph *graph);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Graph, graph_free)

static inline Node *graph_node(const Graph *graph, NodeId id)
{
    return (Node *)graph->chunks->pdata[id / GRAPH_CHUNK_NODES] + id % GRAPH_CHUNK_NODES;
}

static inline Hyperblock *graph_hyperblock(const Graph *graph, unsigned index)
{
    return graph->hyperblocks->pdata[index];
}

static inline bool node_is_mu(const Node *node)
{
    return node->op == OP_MU || node->op == OP_CARRY;
}

static inline bool node_floats(const Node *node)
{
    return !node_is_mu(node) && !op_has(node->op, OPF_EFFECT);
}

/* A constant, an input or the like: it exists everywhere, and needs no hyperblock. */
static inline bool node_is_leaf(const Node *node)
{
    return node_floats(node) && op_arity(node->op) == 0;
}

static inline FloatOperation node_float_operation(const Node *node)
{
    return float_op_operation(node->op, node->bytes, node->number);
}

/* Adds a node as it is, without folding. One that floats is shared with an equal one; any other
 * goes on its hyperblock's list. The bits of a mu are the caller's to give. */
NodeId graph_add(Graph *graph, Node node);
NodeId graph_leaf(Graph *graph, Op op, uint32_t number);
NodeId graph_constant(Graph *graph, uint32_t value);
NodeId graph_mu(Graph *graph, unsigned hyperblock, Bits bits);
bool graph_is_constant(const Graph *graph, NodeId id, uint32_t value);

/* The bits of a node that is not a mu, given those of its operands. */
Bits graph_derive_bits(const Graph *graph, const Node *node, const Bits operands[3]);

/* Makes all users of a mu or a load see another value. The next simplification removes it. */
void graph_replace(Graph *graph, NodeId old, NodeId replacement);

/* Marks, by node, a value and all that it is computed from, as far as mus and loads. Of a load
 * the address is followed too. */
void graph_mark_sources(const Graph *graph, NodeId id, bool *marks);

unsigned graph_add_hyperblock(Graph *graph, CodeAddress address);
Branch *graph_add_branch(Graph *graph, unsigned from, unsigned target, NodeId predicate,
                         double weight);
Branch *graph_back_branch(const Graph *graph, unsigned hyperblock); /* NULL if it is no loop */
NodeId branch_value(const Branch *branch, NodeId mu);               /* or NO_NODE */
bool branch_can_be_taken(const Graph *graph, const Branch *branch);
double hyperblock_weight(const Hyperblock *hyperblock);

/* The control flow between hyperblocks, by the branches that can be taken. */
Shape *graph_shape(const Graph *graph);
