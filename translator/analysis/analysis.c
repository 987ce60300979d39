#include "translator/analysis/analysis.h"

#include "translator/analysis/dataflow.h"
#include "translator/analysis/grouping.h"
#include "translator/analysis/objects.h"
#include "translator/analysis/polling.h"
#include "translator/ir/context.h"
#include "translator/ir/fold.h"

static void forget(Analysis *analysis)
{
    g_clear_pointer(&analysis->guards, guards_free);
    g_clear_pointer(&analysis->ranges, ranges_free);
    g_clear_pointer(&analysis->stack, stack_free);
}

void analysis_free(Analysis *analysis)
{
    forget(analysis);
    g_clear_pointer(&analysis->assumptions, g_array_unref);
    g_clear_pointer(&analysis->region, region_free);
    g_free(analysis);
}

static NodeId is_in_default_float_mode(const Region *region, Graph *graph)
{
    if (!(region_reads(region) & LOCATION_BIT(LOC_FPSCR)))
        return graph_constant(graph, 1);
    NodeId mode =
        fold_with(graph, OP_AND, graph_leaf(graph, OP_REGISTER, LOC_FPSCR), FPSCR_MODE_BITS);
    return fold_with(graph, OP_EQ, mode, 0);
}

NodeId analysis_entry_condition(const Analysis *analysis)
{
    Graph *graph = ranges_graph(analysis->ranges);
    NodeId is_safe = fold_binary(graph, OP_AND, assumptions_hold(analysis->assumptions, graph),
                                 guards_entry_condition(analysis->guards));
    return fold_binary(graph, OP_AND, is_safe, is_in_default_float_mode(analysis->region, graph));
}

/* If the region cannot stay as it is, returns false with the statement to make an exit of. */
static bool analyse_region(Analysis *analysis, CodeAddress *culprit, Stop *stop)
{
    const Region *region = analysis->region;
    g_autoptr(GArray) objects = ARRAY_OF(StackObject);
    g_autofree unsigned *groups = grouping_choose(region, GROUP_BY_SHAPE, NULL);
    g_clear_pointer(&analysis->assumptions, g_array_unref);
    do {
        forget(analysis);
        *stop = STOP_STACK;
        analysis->stack = stack_analyse(region, objects, culprit);
        if (!analysis->stack)
            return false;
        if (!analysis->assumptions) {
            g_autoptr(Graph) plain = dataflow_build(analysis, groups, NULL);
            analysis->assumptions = assumptions_find(region, plain);
        }
        analysis->ranges = ranges_new(dataflow_build(analysis, groups, NULL), region->site_count);
    } while (objects_find(region, analysis->stack, analysis->ranges, objects));

    *stop = STOP_POLLING;
    return !polling_find(ranges_induction(analysis->ranges), culprit);
}

static bool has_few_accesses(const Analysis *analysis, GError **error)
{
    unsigned count = 0;
    for (unsigned site = 0; site < analysis->region->site_count; site++)
        count += ranges_access(analysis->ranges, site) != NULL;
    return count <= REGION_MAX_ACCESSES ||
           fail(error, "[too-large] it has more than %d memory accesses", REGION_MAX_ACCESSES);
}

Analysis *analysis_new(Code *code, const RegionRequest *request, const Platform *platform,
                       GError **error)
{
    g_autoptr(Analysis) analysis = g_new0(Analysis, 1);
    g_autoptr(GArray) cuts = request->cuts ? g_array_copy((GArray *)request->cuts) : ARRAY_OF(Cut);
    RegionRequest attempt = *request;
    attempt.cuts = cuts;
    for (CodeAddress previous = 0;;) {
        analysis->region = region_build(code, &attempt, error);
        if (!analysis->region)
            return NULL;
        CodeAddress culprit = 0;
        Stop stop = STOP_STACK;
        if (analyse_region(analysis, &culprit, &stop))
            break;
        if (analysis->region->shares_callees) {
            /* The calls may come with different sp, or make what looks like a loop that polls. */
            attempt.shares_callees = false;
        } else if (culprit == previous) {
            /* Two paths with different sp can meet at an exit, which no further cut will cure. */
            region_refuse(code, culprit, stop, error);
            return NULL;
        } else {
            previous = culprit;
            APPEND(cuts, Cut, {address_of_bytes(culprit), address_of_bytes(culprit) + 1, stop});
        }
        forget(analysis);
        g_clear_pointer(&analysis->region, region_free);
    }
    if (!has_few_accesses(analysis, error))
        return NULL;
    analysis->guards = guards_plan(analysis->region, analysis->stack, analysis->ranges, platform);
    return g_steal_pointer(&analysis);
}
