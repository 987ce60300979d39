/* Instructions that stay on the CPU, but of which the analyses should know more than nothing:
 * where control goes, and which core registers vector code touches. */
#include "translator/arm/lift.h"

void unlifted_opaque(Lifter *lifter, G_GNUC_UNUSED const Fields *fields)
{
    lifter_leave_unlifted(lifter, LOCATIONS_EVERYTHING, LOCATIONS_WRITABLE);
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

static void touch_vectors(Lifter *lifter, LocationSet reads, LocationSet may_write)
{
    lifter_leave_unlifted(lifter, reads | LOCATIONS_FLOAT, may_write | LOCATIONS_FLOAT);
}

void unlifted_vector(Lifter *lifter, G_GNUC_UNUSED const Fields *fields)
{
    touch_vectors(lifter, 0, 0);
}

void unlifted_vector_move(Lifter *lifter, const Fields *fields)
{
    LocationSet core = LOCATION_BIT(fields->rt);
    touch_vectors(lifter, fields->load ? 0 : core, fields->load ? core : 0);
}

/* As the increment, pc stands for none and sp for the size of the data. */
void unlifted_vector_structure(Lifter *lifter, const Fields *fields)
{
    LocationSet base = LOCATION_BIT(fields->rn);
    touch_vectors(lifter, base | LOCATION_BIT(fields->rm), fields->rm == LOC_PC ? 0 : base);
}
