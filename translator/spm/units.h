/* Units are what is placed: the blocks of a function, apart by natural loop and by temperature. */
#pragma once

#include "common/array.h"
#include "translator/spm/blocks.h"

typedef struct {
    GArray *blocks; /* unsigned, in order */
    uint64_t fetches, literal_reads;
    uint64_t arrivals, by_original; /* from other units, by a call or by a return */
    unsigned gates;
    bool may_page;
    uint32_t bytes, paged_bytes; /* of its copies, once they have been measured */
} SpmUnit;

typedef struct {
    GArray *units;     /* SpmUnit, by first block */
    unsigned *unit_of; /* for each block */
    bool *has_gate;    /* for each block: if it is paged, whether the table has an entry for it */
    /* For each block: it ends by calling a helper, which is a small tree of functions that many
     * places call. No helper is paged, so such a call evicts nothing and returns without a gate. */
    bool *calls_helper;
} SpmUnits;

/* A unit has at most about `max_bytes`, and its blocks ran within a factor of `spread`. */
SpmUnits *spm_units_new(const SpmProgram *program, uint32_t max_bytes, unsigned spread);
void spm_units_free(SpmUnits *units);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SpmUnits, spm_units_free)

static inline const SpmBlock *spm_unit_block(const SpmProgram *program, const SpmUnit *unit,
                                             unsigned index)
{
    return AT(program->blocks, SpmBlock, *AT(unit->blocks, unsigned, index));
}
