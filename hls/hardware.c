#include "hls/hardware.h"

#include "hls/circuit/circuit_build.h"
#include "hls/veal/loop.h"

Hardware *hardware_new(Code *code, const RegionRequest *request, const HardwareOptions *options,
                       GError **error)
{
    bool is_veal = options->target == HARDWARE_VEAL;
    g_autoptr(Hardware) hardware = g_malloc0(is_veal ? sizeof(TabledLoop) : sizeof(Circuit));
    hardware->target = options->target;
    RegionRequest shaped = *request;
    shaped.unrolls = is_veal;
    hardware->analysis = analysis_new(code, &shaped, options->platform, error);
    if (!hardware->analysis)
        return NULL;
    bool is_built = is_veal ? tabled_loop_build((TabledLoop *)hardware, options, error)
                            : circuit_build((Circuit *)hardware, options, error);
    return is_built ? g_steal_pointer(&hardware) : NULL;
}

void hardware_free(Hardware *hardware)
{
    if (hardware->target == HARDWARE_VEAL)
        tabled_loop_clear((TabledLoop *)hardware);
    else
        circuit_clear((Circuit *)hardware);
    g_clear_pointer(&hardware->analysis, analysis_free);
    g_clear_pointer(&hardware->exits, g_array_unref);
    g_clear_pointer(&hardware->remembered, g_array_unref);
    g_free(hardware->dependence_test);
    g_free(hardware);
}

unsigned hardware_live_values(const Hardware *hardware)
{
    unsigned count = locations_count(context_words(hardware->context.inputs)) +
                     locations_count(context_words(hardware->context.outputs));
    FOR_EACH (Slot, slot, hardware->analysis->stack->slots)
        count += slot->is_input + slot->is_written;
    return count;
}

unsigned hardware_patience(const Hardware *hardware)
{
    const double most = 1 << 28;
    double saving = payoff_saving(hardware->payoff) / hardware->payoff.entries;
    return saving > 0 ? (unsigned)MIN(MAX(saving / 4, 2.0 * hardware->paying_steps), most) : 0;
}
