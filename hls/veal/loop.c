#include "hls/veal/loop.h"

#include "hls/veal/fission.h"
#include "hls/veal/geometry.h"
#include "hls/veal/operations.h"
#include "hls/veal/orders.h"
#include "hls/veal/reservations.h"
#include "hls/veal/roll.h"
#include "hls/veal/source.h"
#include "runtime/accelerator.h"
#include "translator/analysis/dataflow.h"
#include "translator/analysis/entry_test.h"
#include "translator/analysis/grouping.h"
#include "translator/analysis/lower.h"
#include "translator/analysis/reuse.h"
#include "translator/ir/fold.h"

/* Measured on the generated stubs, and on the mapper with static hints. */
enum { STUB_CYCLES = 85, CYCLES_PER_WORD = 3, MAPPING_CYCLES = 8000, MAPPING_CYCLES_PER_OP = 500 };

typedef struct {
    GPtrArray *phases; /* Body */
    unsigned rolling;
} Shaped;

static bool is_one_loop(const Region *region, GError **error)
{
    if (!region->is_loop)
        return fail(error, "[no-loop] the loop accelerator runs only loops");
    for (unsigned b = 2; b < region->blocks->len; b++)
        if (shape_is_header(region->shape, b))
            return fail(error,
                        "[nest] it holds the loop at 0x%x, which no profile shows to be short and "
                        "steady enough to unroll",
                        address_of_bytes(region_block(region, b)->address));
    return true;
}

static bool refuse_mapping(VealMapping mapping, GError **error)
{
    static const char *const reasons[] = {
        [VEAL_TOO_MANY_STREAMS] = "has too many streams",
        [VEAL_TOO_MANY_OPS] = "has too many operations or values",
        [VEAL_LONG_RECURRENCE] = "has a recurrence beyond the longest interval",
        [VEAL_TOO_MANY_REGISTERS] = "needs too many registers",
        [VEAL_NO_SCHEDULE] = "has no schedule within the longest interval",
    };
    return fail(error, "[does-not-fit] it %s, and no split of it fits", reasons[mapping.verdict]);
}

/* Takes the body, and rolls it up if that is no slower. Failing that it stays whole, or is split if
 * it does not fit. */
static bool shape_body(Body *body, const HardwareOptions *options, Shaped *shaped,
                       unsigned *scratch_words, GError **error)
{
    g_autoptr(Body) whole = body;
    VealGeometry geometry = geometry_of(options->platform);
    VealMapping mapping = table_try(whole, options->hints, &geometry);
    if (!geometry.float_units && body_has_floats(whole))
        return fail(error, "[does-not-fit] it has floating point, and veal.float_units is 0");
    unsigned factor = 1;
    g_autoptr(Body) rolled = roll_body(whole, &factor);
    VealMapping of_rolled = rolled ? table_try(rolled, options->hints, &geometry) : mapping;
    bool rolls =
        rolled && of_rolled.verdict == VEAL_MAPPED &&
        (mapping.verdict != VEAL_MAPPED || of_rolled.interval * factor <= mapping.interval);
    shaped->rolling = rolls ? factor : 1;
    if (rolls || mapping.verdict == VEAL_MAPPED) {
        shaped->phases = g_ptr_array_new_with_free_func((GDestroyNotify)body_free);
        g_ptr_array_add(shaped->phases, rolls ? g_steal_pointer(&rolled) : g_steal_pointer(&whole));
        return true;
    }
    shaped->phases = fission_split(whole, options->hints, &geometry, scratch_words);
    return shaped->phases || refuse_mapping(mapping, error);
}

static bool encode(TabledLoop *loop, const Shaped *shaped, const HardwareOptions *options,
                   GArray *arguments, GError **error)
{
    VealGeometry geometry = geometry_of(options->platform);
    VealLoop header = {.phase_count = (uint16_t)shaped->phases->len,
                       .rolling = (uint16_t)shaped->rolling};
    loop->table = g_byte_array_append(g_byte_array_new(), (const uint8_t *)&header, sizeof header);
    loop->mappings = ARRAY_OF(VealMapping);
    loop->reservations = ARRAY_OF(Reservation);
    loop->code_words = VEAL_RECORD_WORDS;
    for (unsigned p = 0; p < shaped->phases->len; p++) {
        unsigned start = loop->table->len;
        if (!table_add_phase(loop->table, arguments, shaped->phases->pdata[p], options->hints,
                             p > 0 || shaped->rolling > 1))
            return fail(error, "[too-large] it needs too many values from the CPU");
        const VealPhase *phase = (const VealPhase *)(loop->table->data + start);
        g_autofree void *workspace = g_malloc(veal_workspace_bytes(phase));
        loop->code_words += veal_most_records(phase, workspace) * VEAL_RECORD_WORDS;
        loop->float_operations += phase->float_ops;
        loop->workspace_words = MAX(loop->workspace_words, veal_workspace_bytes(phase) / 4 + 1);
        APPEND(loop->mappings, VealMapping,
               table_try(shaped->phases->pdata[p], options->hints, &geometry));
        reservations_add(loop->reservations, p, phase, shaped->phases->pdata[p], &geometry);
    }
    ((VealLoop *)loop->table->data)->code_words = loop->code_words;
    return true;
}

/* The CPU runs the last iteration of each entry itself. */
static void estimate(TabledLoop *loop, const EntryTest *test, bool may_stop,
                     const HardwareOptions *options)
{
    Hardware *hardware = &loop->hardware;
    const Region *region = hardware->analysis->region;
    VealLoop *header = (VealLoop *)loop->table->data;
    double divider = options->platform->fabric.clock_divider;
    double entries = region_block(region, 0)->weight;
    double iterations = MAX(region_block(region, 1)->weight - entries, 0);
    double software = region_cycles(region) / MAX(region_block(region, 1)->weight, 1);
    double runs = header->phase_count > 1 ? MAX(entries, iterations / VEAL_STRIP) : entries;
    unsigned entry_cycles = STUB_CYCLES + entry_test_cycles(test) +
                            CYCLES_PER_WORD * (hardware->context.slack_count +
                                               locations_count(hardware->context.inputs));
    double each = 0;
    double fixed = 0;
    double mapping_cycles = MAPPING_CYCLES;
    const VealPhase *phase = (const VealPhase *)(header + 1);
    FOR_EACH (VealMapping, mapping, loop->mappings) {
        each += mapping->interval * header->rolling * divider;
        fixed += veal_fixed_steps(mapping) * divider;
        mapping_cycles += MAPPING_CYCLES_PER_OP * phase->op_count;
        phase = veal_next_phase(phase);
    }
    hardware->payoff = (Payoff){entries, iterations * software, iterations * each + runs * fixed,
                                runs * entry_cycles + mapping_cycles};
    header->software_cycles =
        options->always_offload ? UINT16_MAX : (uint16_t)MIN(software + 0.5, UINT16_MAX);
    header->entry_cycles = (uint16_t)entry_cycles;
    if (may_stop && !options->always_offload && software > each)
        hardware->paying_steps =
            (unsigned)MIN((fixed + each * (entry_cycles + fixed) / (software - each)) / divider,
                          ACCELERATOR_STATUS_MOST_CYCLES);
}

static bool build_graph(TabledLoop *loop, GError **error)
{
    Hardware *hardware = &loop->hardware;
    const Analysis *analysis = hardware->analysis;
    if (!is_one_loop(analysis->region, error))
        return false;
    g_autofree unsigned *groups = grouping_choose(analysis->region, GROUP_BY_SHAPE, NULL);
    loop->graph = dataflow_build_iterations(analysis, groups, &hardware->exits);
    reuse_loads_within_iterations(loop->graph, analysis);
    if (loop->graph->hyperblocks->len != LOOP_HYPERBLOCK + 2 ||
        !graph_back_branch(loop->graph, LOOP_HYPERBLOCK))
        return fail(
            error,
            "[device] every way round it touches a device, or an address where there is no memory");
    hardware->context.frame_bytes = analysis->stack->frame_bytes;
    lower_settle_outputs(loop->graph, &hardware->context);
    return true;
}

typedef struct {
    NodeId count;     /* at most so many iterations go round */
    NodeId are_apart; /* as from orders_find */
    bool may_stop;    /* the body has a decision */
} Control;

/* A load that meets a store of its own iteration ends the run, as an exit does. Which loads might
 * is only known once the accesses are selected, so there are two rounds. */
static Body *select_body(Alias *alias, const Analysis *analysis, bool ordered, Control *control,
                         GError **error)
{
    enum { MAX_CONDITIONS = 2048 };
    Induction *induction = alias_induction(alias);
    g_autoptr(GArray) conditions = induction_back_conditions(induction, LOOP_HYPERBLOCK);
    Body *body = NULL;
    for (unsigned round = 0; round < 2; round++) {
        g_autoptr(GArray) decided = ARRAY_OF(NodeId);
        g_clear_pointer(&body, body_free);
        if (conditions->len > MAX_CONDITIONS) {
            fail(error, "[memory-order] too many of its loads may meet its stores");
            return NULL;
        }
        control->count = pace_count(induction, conditions, decided);
        control->may_stop = decided->len;
        body = operations_select(induction, decided, analysis->region->is_unrolled, error);
        if (!body)
            return NULL;
        control->are_apart = orders_find(body, alias, analysis, ordered, conditions);
    }
    return body;
}

static bool build(TabledLoop *loop, const HardwareOptions *options, GError **error)
{
    Hardware *hardware = &loop->hardware;
    const Analysis *analysis = hardware->analysis;
    if (!build_graph(loop, error))
        return false;
    g_autoptr(Alias) alias = alias_new(loop->graph, analysis);
    Induction *induction = alias_induction(alias);
    Control control;
    g_autoptr(Body) body = select_body(alias, analysis, options->ordered, &control, error);
    if (!body)
        return false;
    Shaped shaped;
    if (analysis->region->is_unrolled && control.may_stop)
        return fail(error, "the trip counts of the nest are not all known at its entry");
    if (graph_is_constant(loop->graph, control.count, 0))
        return fail(error, "[memory-order] each iteration loads a part of what it has just stored");
    if (!shape_body(g_steal_pointer(&body), options, &shaped, &loop->scratch_words, error))
        return false;
    g_autoptr(GArray) arguments = ARRAY_OF(Argument);
    bool is_encoded = encode(loop, &shaped, options, arguments, error);
    g_ptr_array_unref(shaped.phases);
    if (!is_encoded)
        return false;

    Graph *tests = ranges_graph(analysis->ranges);
    g_autoptr(GArray) no_edges = ARRAY_OF(EntryEdge);
    EntryTest test = {
        tests, analysis->region->entry, graph_constant(tests, 1),
        fold_binary(tests, OP_AND, analysis_entry_condition(analysis), control.are_apart),
        no_edges};
    g_autoptr(GArray) outcomes = outcomes_find(induction, arguments);
    LoopSource source = {loop->graph, test.entry, loop->table, arguments, outcomes, control.count};
    entry_test_inputs(&test, &hardware->context);
    source_complete_context(&source, &hardware->context);
    estimate(loop, &test, control.may_stop, options);
    hardware->dependence_test = entry_test_print(&test, &hardware->context);
    hardware->remembered = entry_test_remembered(&test, &hardware->context);
    loop->launch = source_print(&source, &hardware->context);
    return true;
}

bool tabled_loop_build(TabledLoop *loop, const HardwareOptions *options, GError **error)
{
    if (build(loop, options, error))
        return true;
    if (loop->hardware.analysis->region->is_unrolled)
        g_prefix_error(error, "[nest] it holds other loops, and with those unrolled: ");
    return false;
}

void tabled_loop_clear(TabledLoop *loop)
{
    g_clear_pointer(&loop->graph, graph_free);
    g_clear_pointer(&loop->table, g_byte_array_unref);
    g_clear_pointer(&loop->mappings, g_array_unref);
    g_clear_pointer(&loop->reservations, g_array_unref);
    g_free(loop->launch);
}

char *tabled_loop_limit(const TabledLoop *loop, unsigned phase)
{
    const VealMapping *mapping = AT(loop->mappings, VealMapping, phase);
    const VealLoop *header = (const VealLoop *)loop->table->data;
    GString *text = g_string_new(NULL);
    if (mapping->interval > mapping->least_interval)
        g_string_append_printf(text, "its schedule or its registers, against a least of %u",
                               mapping->least_interval);
    else if (mapping->interval > mapping->resource_interval)
        g_string_append(text, "a recurrence");
    else
        g_string_append(text, mapping->interval == 1 ? "the clock" : "the units and ports");
    if (header->phase_count > 1)
        g_string_append_printf(text, " (phase %u of %u)", phase + 1, header->phase_count);
    if (header->rolling > 1)
        g_string_append_printf(text, " (rolled up %u times)", header->rolling);
    return g_string_free(text, FALSE);
}
