#include "translator/spm/replay.h"

enum { MAX_VISITS = 1 << 22, MAX_RUN_BYTES = 1 << 16 };

typedef struct {
    uint32_t pages;
    uint64_t traced; /* of its arrivals */
} Tenant;

struct SpmReplay {
    const SpmUnits *units;
    GArray *visits; /* unsigned: a unit each time that control enters it */
    Tenant *tenants;
    bool is_whole;
};

static void visit(SpmReplay *replay, unsigned unit)
{
    GArray *visits = replay->visits;
    if (visits->len > 0 && *AT(visits, unsigned, visits->len - 1) == unit)
        return;
    g_array_append_val(visits, unit);
    replay->tenants[unit].traced++;
}

SpmReplay *spm_replay_new(const SpmProgram *program, const SpmUnits *units)
{
    SpmReplay *replay = g_new(SpmReplay, 1);
    *replay = (SpmReplay){units, ARRAY_OF(unsigned), g_new0(Tenant, units->units->len), false};
    for (unsigned i = 0; i < units->units->len; i++)
        replay->tenants[i].pages =
            (AT(units->units, SpmUnit, i)->paged_bytes + SPM_BUFFER_PAGE_BYTES - 1) /
            SPM_BUFFER_PAGE_BYTES;

    /* Control runs straight from where one jump lands to where the next starts, unless a handler
     * came between them. */
    const GArray *trace = program->profile->trace;
    for (unsigned i = 1; i < trace->len && replay->visits->len < MAX_VISITS; i++) {
        CodeAddress start = AT(trace, ProfileStep, i - 1)->to;
        CodeAddress last = AT(trace, ProfileStep, i)->from;
        for (unsigned block = spm_block_from(program, start);
             last - start < MAX_RUN_BYTES && block < program->blocks->len &&
             AT(program->blocks, SpmBlock, block)->start <= last;
             block++)
            visit(replay, units->unit_of[block]);
    }
    replay->is_whole = replay->visits->len < MAX_VISITS && trace->len < PROFILE_MAX_TRACE_STEPS;
    return replay;
}

void spm_replay_free(SpmReplay *replay)
{
    g_array_unref(replay->visits);
    g_free(replay->tenants);
    g_free(replay);
}

/* The buffer is filled round and round. `filled` counts its pages without wrapping, so a unit lasts
 * until that has gone one whole round past its first page. */
void spm_replay_loads(const SpmReplay *replay, const SpmSolution *solution, double *loads)
{
    unsigned count = replay->units->units->len;
    uint32_t buffer = solution->buffer_bytes / SPM_BUFFER_PAGE_BYTES;
    g_autofree uint64_t *lasts_until = g_new0(uint64_t, count);
    g_autofree uint64_t *misses = g_new0(uint64_t, count);
    uint64_t filled = 1;
    uint32_t next = 0;
    FOR_EACH (unsigned, unit, replay->visits) {
        if (filled <= lasts_until[*unit])
            continue;
        misses[*unit]++;
        uint32_t pages = replay->tenants[*unit].pages;
        if (solution->places[*unit] != SPM_PAGED) {
            lasts_until[*unit] = filled + buffer - MIN(pages, buffer);
            continue;
        }
        if (next + pages > buffer) {
            filled += buffer - next;
            next = 0;
        }
        lasts_until[*unit] = filled + buffer;
        filled += pages;
        next += pages;
    }
    /* A trace may be only the start of a run. Of what it does not reach, every arrival misses. */
    for (unsigned i = 0; i < count; i++) {
        double arrivals = (double)AT(replay->units->units, SpmUnit, i)->arrivals;
        double traced = (double)replay->tenants[i].traced;
        loads[i] = replay->is_whole ? (double)misses[i]
                   : traced > 0     ? arrivals * (double)misses[i] / traced
                                    : arrivals;
    }
}
