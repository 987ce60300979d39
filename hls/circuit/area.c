#include "hls/circuit/area.h"

/* Roughly Yosys's count for the shell with all its stream engines and the divider. */
enum { SHELL_LUTS = 2100 };

AreaEstimate area_room(const Platform *platform)
{
    const double usable = 0.85;
    unsigned luts = (unsigned)MAX(usable * platform->fabric.luts - SHELL_LUTS, 0);
    /* An FPGA has a flip-flop beside each LUT. */
    return (AreaEstimate){luts, luts, platform->fabric.multipliers};
}

void area_add(AreaEstimate *sum, AreaEstimate area)
{
    sum->luts += area.luts;
    sum->flip_flops += area.flip_flops;
    sum->multipliers += area.multipliers;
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
