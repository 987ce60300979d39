/* Instructions that stay on the CPU, but of which the analyses should know more than nothing:
 * where control goes, and which core registers floating-point and vector code touches. */
#include "translator/arm/lift.h"

void unlifted_opaque(Lifter *lifter, G_GNUC_UNUSED const Fields *fields)
{
    lifter_leave_unlifted(lifter, LOCATIONS_EVERYTHING, LOCATIONS_REGISTERS | LOCATIONS_FLAGS);
}

void unlifted_undefined(Lifter *lifter, const Fields *fields)
{
    unlifted_opaque(lifter, fields);
    lifter->instruction.flow = FLOW_TRAP;
}

void unlifted_exception_return(Lifter *lifter, const Fields *fields)
{
    unlifted_opaque(lifter, fields);
    lifter->instruction.flow = FLOW_RETURN;
}

void unlifted_vector(Lifter *lifter, G_GNUC_UNUSED const Fields *fields)
{
    lifter_leave_unlifted(lifter, 0, 0);
}

static void move(Lifter *lifter, bool to_core, LocationSet registers)
{
    lifter_leave_unlifted(lifter, to_core ? 0 : registers, to_core ? registers : 0);
}

void unlifted_vector_move(Lifter *lifter, const Fields *fields)
{
    move(lifter, fields->load, LOCATION_BIT(fields->rt));
}

void unlifted_vector_move_pair(Lifter *lifter, const Fields *fields)
{
    move(lifter, fields->load, LOCATION_BIT(fields->rt) | LOCATION_BIT(fields->rt2));
}

void unlifted_vector_flags(Lifter *lifter, G_GNUC_UNUSED const Fields *fields)
{
    move(lifter, true, LOCATION_BIT(LOC_Q) - LOCATION_BIT(LOC_N));
}

/* The extra bit selects a double. */
void unlifted_vector_access(Lifter *lifter, const Fields *fields)
{
    lifter_leave_unlifted(lifter, LOCATION_BIT(fields->rn), 0);
    if (fields->load && fields->rn == LOC_PC) {
        uint32_t offset = 4 * fields->immediate;
        lifter->instruction.literal =
            lifter_base(lifter, LOC_PC).value + (fields->up ? offset : -offset);
        lifter->instruction.literal_bytes = fields->extra ? 8 : 4;
    }
}

void unlifted_vector_access_multiple(Lifter *lifter, const Fields *fields)
{
    refuse_if(lifter, fields->index == fields->up);
    bool moves_stack = fields->writeback && fields->rn == LOC_SP;
    LocationSet base = LOCATION_BIT(fields->rn);
    lifter_leave_unlifted(lifter, base, fields->writeback && !moves_stack ? base : 0);
    if (moves_stack && !lifter->refused)
        lifter->instruction.stack_step = (int16_t)((fields->up ? 4 : -4) * (int)fields->immediate);
}

/* As the increment, pc stands for none and sp for the size of the data. */
void unlifted_vector_structure(Lifter *lifter, const Fields *fields)
{
    LocationSet base = LOCATION_BIT(fields->rn);
    lifter_leave_unlifted(lifter, base | LOCATION_BIT(fields->rm), fields->rm == LOC_PC ? 0 : base);
}
