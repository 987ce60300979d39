#include "translator/analysis/alias.h"

#include "translator/ir/predicate.h"

/* No pipeline holds this many iterations, and no stream looks this far ahead. A stride has to fit
 * the 16 bits that a stream engine has for it. */
enum { FARTHEST = 1 << 16, MAX_SPREAD = 1 << 24, MAX_STRIDE = 1 << 14 };
G_STATIC_ASSERT(1LL * FARTHEST * MAX_STRIDE + 1LL * MAX_SPREAD * LINEAR_MAX_TERMS < INT32_MAX);

struct Alias {
    Graph *graph;
    const Analysis *analysis;
    Induction *induction;
    GHashTable *footprints; /* NodeId -> Footprint */
};

Alias *alias_new(Graph *graph, const Analysis *analysis)
{
    Alias *alias = g_new(Alias, 1);
    *alias = (Alias){graph, analysis, induction_new(graph),
                     g_hash_table_new_full(NULL, NULL, NULL, g_free)};
    return alias;
}

void alias_free(Alias *alias)
{
    g_hash_table_unref(alias->footprints);
    induction_free(alias->induction);
    g_free(alias);
}

Induction *alias_induction(const Alias *alias)
{
    return alias->induction;
}

/* Takes the terms that known bits bound out of the core, but not those invariant in `loop`. */
static void bound_terms(Alias *alias, const Linear *form, unsigned loop, Footprint *footprint)
{
    for (const Term *term = form->terms; term < form->terms + form->count; term++) {
        uint32_t least = 0;
        uint32_t spread = 0;
        bool stays =
            term->loop != NO_VERTEX ||
            (loop != NO_VERTEX && induction_is_invariant(alias->induction, term->atom, loop));
        if (stays || !linear_bound_term(*term, graph_node(alias->graph, term->atom)->bits,
                                        MAX_SPREAD, &least, &spread)) {
            linear_add_term(&footprint->core, *term);
            continue;
        }
        footprint->from += least;
        footprint->to += least + spread;
        footprint->is_exact = false;
    }
}

static Footprint find_footprint(Alias *alias, const Node *access)
{
    unsigned h = access->hyperblock;
    bool is_loop = graph_back_branch(alias->graph, h);
    Linear address = induction_address(alias->induction, access);
    Footprint footprint = {
        .from = address.constant, .to = address.constant + access->bytes, .is_exact = true};
    bound_terms(alias, &address, is_loop ? h : NO_VERTEX, &footprint);
    footprint.is_strided = is_loop &&
                           induction_split(alias->induction, &footprint.core, h, &footprint.first,
                                           &footprint.stride) &&
                           footprint.stride > -MAX_STRIDE && footprint.stride < MAX_STRIDE;
    return footprint;
}

const Footprint *alias_footprint(Alias *alias, NodeId access)
{
    Footprint *footprint = g_hash_table_lookup(alias->footprints, GUINT_TO_POINTER(access));
    if (!footprint) {
        footprint = g_new(Footprint, 1);
        *footprint = find_footprint(alias, graph_node(alias->graph, access));
        g_hash_table_insert(alias->footprints, GUINT_TO_POINTER(access), footprint);
    }
    return footprint;
}

/* Whether the two never meet in a whole entry. */
static bool are_apart(const Alias *alias, const Node *a, const Node *b)
{
    Zone zone_a = guards_zone(alias->analysis->guards, a->site);
    Zone zone_b = guards_zone(alias->analysis->guards, b->site);
    if (zone_a == ZONE_CONSTANT || zone_b == ZONE_CONSTANT ||
        (zone_a != ZONE_ANYWHERE && zone_b != ZONE_ANYWHERE && zone_a != zone_b))
        return true;
    Graph *tests = ranges_graph(alias->analysis->ranges);
    Range range_a = ranges_of_site(alias->analysis->ranges, a->site);
    Range range_b = ranges_of_site(alias->analysis->ranges, b->site);
    return range_a.base == range_b.base &&
           graph_is_constant(tests, range_may_overlap(tests, &range_a, &range_b), 0);
}

/* Whether a footprint keeps off the bytes from 0 up to `bytes`, also by wrapping round. */
static bool misses_origin(const Footprint *footprint, uint32_t bytes)
{
    uint32_t last = footprint->to - 1;
    return last >= footprint->to - footprint->from + bytes - 1;
}

bool alias_within(Alias *alias, NodeId a, NodeId b)
{
    const Node *first = graph_node(alias->graph, a);
    const Node *second = graph_node(alias->graph, b);
    if (are_apart(alias, first, second))
        return false;
    Linear gap = induction_address(alias->induction, second);
    Linear start = induction_address(alias->induction, first);
    if (linear_add(&gap, &start, UINT32_MAX)) {
        Footprint relative = {.from = gap.constant, .to = gap.constant + second->bytes};
        bound_terms(alias, &gap, NO_VERTEX, &relative);
        if (relative.core.count == 0 && misses_origin(&relative, first->bytes))
            return false;
    }
    return !predicates_exclude(alias->graph, first->in[IN_PREDICATE], second->in[IN_PREDICATE]);
}

unsigned alias_first_meeting(int64_t earlier_bytes, int64_t offset, int64_t later_bytes,
                             int64_t stride)
{
    if (stride < 0)
        return alias_first_meeting(earlier_bytes, earlier_bytes - offset - later_bytes, later_bytes,
                                   -stride);
    int64_t shortfall = -offset - later_bytes; /* the move must be more than this */
    int64_t distance = stride && shortfall >= 0 ? shortfall / stride + 1 : 1;
    int64_t start = offset + distance * stride;
    bool meets = start < earlier_bytes && start + later_bytes > 0;
    return meets && distance <= FARTHEST ? (unsigned)distance : ALIAS_NEVER;
}

unsigned alias_distance(Alias *alias, NodeId earlier, NodeId later)
{
    if (are_apart(alias, graph_node(alias->graph, earlier), graph_node(alias->graph, later)))
        return ALIAS_NEVER;
    const Footprint *a = alias_footprint(alias, earlier);
    const Footprint *b = alias_footprint(alias, later);
    if (!a->is_strided || !linear_same_terms(&a->core, &b->core))
        return ALIAS_UNKNOWN;
    unsigned distance = alias_first_meeting(a->to - a->from, (int32_t)(b->from - a->from),
                                            b->to - b->from, a->stride);
    return distance == ALIAS_NEVER || (a->is_exact && b->is_exact) ? distance : ALIAS_UNKNOWN;
}
