/* What the stub hands back to the program after a run. The accelerator leaves only the mus that the
 * CPU cannot work out from the number of iterations. The registers and slots follow from those. */
#pragma once

#include "translator/analysis/induction.h"

/* A word that the CPU stores once the accelerator is done. */
typedef struct {
    NodeId value, predicate;
    unsigned bytes;
    bool is_slot;
    int32_t where; /* an offset from sp, or else a Location */
} Outcome;

/* A new array of Outcome. `arguments` (Argument) are those of the finished table. */
GArray *outcomes_find(Induction *induction, const GArray *arguments);
