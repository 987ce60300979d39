#include "hls/circuit/circuit_build.h"

#include "common/numbers.h"
#include "hls/circuit/restructure.h"
#include "runtime/accelerator.h"

static const Template *print_once(Circuit *circuit)
{
    const Region *region = circuit->hardware.analysis->region;
    if (!circuit->template)
        circuit->template = template_print(circuit->timetable, circuit->ordering->edges,
                                           region->code, region->entry);
    return circuit->template;
}

static bool is_small_enough(Circuit *circuit, const HardwareOptions *options, GError **error)
{
    if (circuit->hardware.exits->len > ACCELERATOR_STATUS_EXIT_MASK + 1)
        return fail(error, "[too-large] it has more than %d exits",
                    ACCELERATOR_STATUS_EXIT_MASK + 1);
    if (!options->room)
        return true;
    AreaEstimate area = area_with_shared(print_once(circuit)->area);
    return area_share(area, *options->room) <= 1 ||
           fail(error, "[too-large] it would take an estimated %s, %s and %s",
                COUNTED(area.luts, "LUT"), COUNTED(area.flip_flops, "flip-flop"),
                COUNTED(area.multipliers, "multiplier"));
}

/* A guard that always fails leaves no way round. */
static bool keeps_its_loop(const Circuit *circuit, GError **error)
{
    g_autoptr(Shape) shape = graph_shape(circuit->graph);
    for (unsigned h = 0; h < shape->count; h++)
        if (shape_is_header(shape, h))
            return true;
    return !circuit->hardware.analysis->region->is_loop ||
           fail(error, "[device] every way round it touches a device, or an address where there is "
                       "no memory");
}

/* The check follows from the schedule, which has to be made again if the check needs an input for
 * which the context block has no room. */
static void add_cost_check(Circuit *circuit, Nesting *nesting, const HardwareOptions *options,
                           EntryTest *test)
{
    Hardware *hardware = &circuit->hardware;
    test->pays = payoff_check(hardware->analysis, circuit->timetable, hardware->payoff,
                              options->platform, &hardware->paying_steps);
    Context needed = hardware->context;
    entry_test_inputs(test, &needed);
    if (needed.inputs != hardware->context.inputs ||
        needed.needs_bias != hardware->context.needs_bias)
        circuit_schedule(circuit, nesting, test->pays, options);
    test->edges = circuit->ordering->edges;
}

static unsigned multiplier_budget(const HardwareOptions *options)
{
    if (options->multipliers)
        return options->multipliers;
    return options->room ? options->room->multipliers : options->platform->fabric.multipliers;
}

/* What floating-point units take is known only from a schedule. Integer products get the rest. */
static void leave_multipliers_to_floats(Circuit *circuit, Nesting *nesting,
                                        HardwareOptions *options)
{
    const Template *template = print_once(circuit);
    bool exceeds = area_with_shared(template->area).multipliers > options->multipliers;
    options->multipliers -= MIN(options->multipliers, template->float_multipliers);
    if (exceeds && template->float_multipliers)
        circuit_schedule(circuit, nesting, NO_NODE, options);
}

bool circuit_build(Circuit *circuit, const HardwareOptions *given, GError **error)
{
    HardwareOptions settled = *given;
    const HardwareOptions *options = &settled;
    settled.multipliers = multiplier_budget(given);
    Hardware *hardware = &circuit->hardware;
    unsigned block_count = hardware->analysis->region->blocks->len;
    g_autofree bool *flattened = g_new0(bool, block_count);
    g_autofree unsigned *doublings = g_new0(unsigned, block_count);
    Nesting nesting = {.flattened = flattened, .doublings = doublings};
    restructure_interleave(circuit, &nesting, options);
    leave_multipliers_to_floats(circuit, &nesting, &settled);
    if (!is_small_enough(circuit, options, error))
        return false;
    restructure_unroll(circuit, &nesting, options);
    if (!is_small_enough(circuit, options, NULL)) {
        memset(doublings, 0, block_count * sizeof *doublings);
        circuit_schedule(circuit, &nesting, NO_NODE, options);
    }
    restructure_flatten(circuit, &nesting, options);
    if (!is_small_enough(circuit, options, error) || !keeps_its_loop(circuit, error))
        return false;

    EntryTest test = circuit_entry_test(circuit);
    if (!options->always_offload)
        add_cost_check(circuit, &nesting, options, &test);
    hardware->dependence_test = entry_test_print(&test, &hardware->context);
    hardware->has_no_test = entry_test_is_empty(&test);
    hardware->remembered = entry_test_remembered(&test, &hardware->context);
    const Template *template = print_once(circuit);
    hardware->area = template->area;
    hardware->float_units = template->float_units;
    return true;
}
