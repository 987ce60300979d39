/* Chooses placements that are worth a simulation, and links them. */
#pragma once

#include "translator/spm/link.h"

typedef struct {
    bool code_only;
    uint32_t buffer_bytes; /* 0 to have it chosen */
    bool pages_all;        /* for testing: pin only what cannot be paged */
} SpmWishes;

/* Owns the units that its candidates refer to. */
typedef struct {
    GPtrArray *units;  /* SpmUnits */
    GPtrArray *linked; /* SpmLinked: the candidates, likeliest first */
} SpmCandidates;

void spm_candidates_init(SpmCandidates *candidates);
void spm_candidates_clear(SpmCandidates *candidates);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(SpmCandidates, spm_candidates_clear)

/* Why a mode cannot serve this program at this size, which leaves the static one; or NULL. */
const char *spm_mode_obstacle(const SpmProgram *program, SpmMode mode);

/* Each adds its candidates. The static mode has exactly one, and the paged mode may have none. */
bool spm_place_static(const SpmProgram *program, const SpmWishes *wishes, SpmCandidates *candidates,
                      GError **error);
bool spm_place_paged(const SpmProgram *program, const SpmWishes *wishes, SpmCandidates *candidates,
                     GError **error);
bool spm_place_mmu(const SpmProgram *program, const SpmWishes *wishes, SpmCandidates *candidates,
                   GError **error);
