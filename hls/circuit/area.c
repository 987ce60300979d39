#include "hls/circuit/area.h"

#include "hls/circuit/float_instance.h"

/* Roughly Yosys's count for the shell with all its stream engines and the divider. */
enum { SHELL_LUTS = 2100 };

AreaEstimate area_room(const Platform *platform)
{
    const double usable = 0.85;
    unsigned luts = (unsigned)MAX(usable * platform->fabric.luts - SHELL_LUTS, 0);
    /* An FPGA has a flip-flop beside each LUT. */
    return (AreaEstimate){luts, luts, platform->fabric.multipliers, 0};
}

void area_add(AreaEstimate *sum, AreaEstimate area)
{
    sum->luts += area.luts;
    sum->flip_flops += area.flip_flops;
    sum->multipliers += area.multipliers;
    sum->shared_units |= area.shared_units;
}

AreaEstimate area_of_shared(uint32_t shared_units)
{
    AreaEstimate sum = {0};
    for (; shared_units; shared_units &= shared_units - 1)
        area_add(&sum, float_instance_area(float_first_unit(shared_units), true));
    return sum;
}

AreaEstimate area_with_shared(AreaEstimate area)
{
    area_add(&area, area_of_shared(area.shared_units));
    area.shared_units = 0;
    return area;
}

static double share_of(unsigned used, unsigned room)
{
    return used / MAX(room, 0.5);
}

double area_share(AreaEstimate area, AreaEstimate room)
{
    double logic = MAX(share_of(area.luts, room.luts), share_of(area.flip_flops, room.flip_flops));
    return MAX(logic, share_of(area.multipliers, room.multipliers));
}
