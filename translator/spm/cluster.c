/* The mmu mode: which code is paged, cached or uncached, in what order the paged code fills its
 * pages, and which part of the stack is paged. Nothing here depends on the size of the scratchpad
 * but the limits on the page table. */
#include "translator/spm/place.h"

#include "translator/spm/stack.h"

enum {
    UNIT_BYTES = 256,
    SPREAD = 4,
    MAX_STACK_PAGES = 48,
    MAX_CODE_PAGES = SPM_MAX_PAGES - MAX_STACK_PAGES
};

/* As in the paper, a page is taken to be loaded a few times and the minicache to miss often. Paging
 * then takes less energy than caching for code that ran this often. */
enum { PAGED_EXECUTIONS = 6 };

/* A call that is made this many times for each entry of its caller heads a loop of the call graph.
 */
enum { LOOP_CALLS = 4 };

typedef struct {
    unsigned unit;
    double heat;      /* fetches for each byte */
    unsigned loop;    /* in which it ran most, numbered depth first */
    uint64_t fetches; /* there */
    bool is_hot;      /* for that loop */
} Member;

/* ---- Paged code ---- */

static uint64_t entries_of(const ProfileContext *context)
{
    unsigned count = 0;
    const ProfileJump *calls =
        context->parent ? profile_jumps(context->parent, context->call_site, &count) : NULL;
    uint64_t entries = 0;
    for (unsigned i = 0; i < count; i++)
        entries += calls[i].count;
    return MAX(entries, 1);
}

typedef struct {
    const SpmProgram *program;
    const SpmUnits *units;
    Member *members;
    unsigned loops;
} Graph;

static void visit_context(Graph *graph, const ProfileContext *context, unsigned loop)
{
    const SpmProgram *program = graph->program;
    if (!context->parent || entries_of(context) >= LOOP_CALLS * entries_of(context->parent))
        loop = graph->loops++;
    FOR_EACH (ProfileSite, site, context->sites) {
        unsigned block;
        Member *member = spm_block_at(program, site->address, &block)
                             ? &graph->members[graph->units->unit_of[block]]
                             : NULL;
        if (member && site->count > member->fetches) {
            member->fetches = site->count;
            member->loop = loop;
        }
    }
    for (unsigned i = 0; i < context->children->len; i++)
        visit_context(graph, context->children->pdata[i], loop);
}

static int by_heat(const void *left, const void *right)
{
    const Member *a = left;
    const Member *b = right;
    return a->heat != b->heat ? COMPARE(b->heat, a->heat) : COMPARE(a->unit, b->unit);
}

static int by_loop(const void *left, const void *right)
{
    const Member *a = left;
    const Member *b = right;
    if (a->is_hot != b->is_hot)
        return b->is_hot - a->is_hot;
    return a->loop != b->loop ? (int)(a->loop - b->loop) : COMPARE(a->unit, b->unit);
}

/* The code of each loop of the dynamic call graph lies together, with its inner loops next to it.
 * What ran seldom lies apart, so that it does not thin out those pages. */
static void cluster(const SpmProgram *program, SpmPlan *plan, uint32_t room)
{
    enum { HOT_SHARE = 200000 };
    const GArray *units = plan->units->units;
    g_autofree Member *members = g_new0(Member, units->len + 1);
    Graph graph = {program, plan->units, members, 0};
    for (unsigned i = 0; i < program->profile->contexts->len; i++) {
        const ProfileContext *context = program->profile->contexts->pdata[i];
        if (!context->parent)
            visit_context(&graph, context, 0);
    }
    for (unsigned i = 0; i < units->len; i++) {
        const SpmUnit *unit = AT(units, SpmUnit, i);
        members[i].unit = i;
        members[i].heat = (double)(unit->fetches + unit->literal_reads) / unit->bytes;
        members[i].is_hot = members[i].heat * 4 * HOT_SHARE >= (double)program->fetches;
    }
    qsort(members, units->len, sizeof *members, by_heat);

    unsigned paged = 0;
    for (; paged < units->len && members[paged].heat * 4 >= PAGED_EXECUTIONS; paged++) {
        uint32_t bytes = AT(units, SpmUnit, members[paged].unit)->bytes;
        if (bytes > room)
            break;
        room -= bytes;
    }
    qsort(members, paged, sizeof *members, by_loop);
    for (unsigned i = 0; i < paged; i++) {
        plan->places[members[i].unit] = SPM_PAGED;
        g_array_append_val(plan->order, members[i].unit);
    }
}

/* ---- Uncached code ---- */

static bool has_loop(const SpmProgram *program, uint32_t granule)
{
    for (uint32_t at = granule; at < granule + SPM_GRANULE_BYTES; at += 2) {
        const CodeFunction *function = code_function_at(program->code, at);
        if (function && function->loops->len > 0)
            return true;
    }
    return false;
}

/* Code is left uncached where so little of it ran that its lines cost more than its words, unless
 * another input might find a loop there. The controller has only a few such ranges. */
static void find_uncached(const SpmProgram *program, SpmPlan *plan)
{
    double word = program->platform->memory.first_word_cycles;
    double line = platform_burst_cycles(program->platform, SPM_LINE_BYTES / 4);
    for (unsigned first = 0, next = 0; first < program->blocks->len; first = next) {
        uint32_t granule = AT(program->blocks, SpmBlock, first)->start & -SPM_GRANULE_BYTES;
        double fetches = 0;
        bool is_alone = first == 0 || AT(program->blocks, SpmBlock, first - 1)->end <= granule;
        for (; next < program->blocks->len &&
               AT(program->blocks, SpmBlock, next)->start < granule + SPM_GRANULE_BYTES;
             next++)
            fetches += (double)AT(program->blocks, SpmBlock, next)->fetches;
        if (is_alone && fetches * word < line && !has_loop(program, granule) &&
            plan->uncached->len < SPM_RANGE_COUNT - SPM_RANGE_UNCACHED)
            APPEND(plan->uncached, PlatformRange, {granule, SPM_GRANULE_BYTES});
    }
}

/* ---- Candidates ---- */

bool spm_place_mmu(const SpmProgram *program, const SpmWishes *wishes, SpmCandidates *candidates,
                   GError **error)
{
    SpmUnits *units = spm_units_new(program, UNIT_BYTES, SPREAD);
    g_ptr_array_add(candidates->units, units);
    if (!spm_measure(program, units, false, error))
        return false;
    /* A window that is too wide thrashes, which only a simulation shows. */
    unsigned frames = program->platform->scratchpad.size / SPM_PAGE_BYTES;
    unsigned widths[] = {MIN(frames, MAX_STACK_PAGES), MIN(frames / 4, MAX_STACK_PAGES / 2), 0};
    bool pages_stack = !wishes->code_only && program->costs.word > 0;
    uint32_t last_bytes = UINT32_MAX;
    uint32_t room = MIN(MAX_CODE_PAGES * SPM_PAGE_BYTES, 16 * program->platform->scratchpad.size);
    for (size_t i = 0; i < G_N_ELEMENTS(widths);) {
        g_autoptr(SpmPlan) plan = spm_plan_new(SPM_MODE_MMU, units);
        spm_stack_choose_pages(program, plan, pages_stack ? widths[i] : 0);
        if (plan->stack_bytes == last_bytes) {
            i++;
            continue;
        }
        cluster(program, plan, room);
        find_uncached(program, plan);
        g_autoptr(SpmLinked) linked = spm_link(program, g_steal_pointer(&plan), error);
        if (!linked)
            return false;
        /* Jumps out of the paged code are longer than they were measured. */
        if (linked->used_bytes > MAX_CODE_PAGES * SPM_PAGE_BYTES) {
            room -= room / 8;
            continue;
        }
        last_bytes = linked->plan->stack_bytes;
        g_ptr_array_add(candidates->linked, g_steal_pointer(&linked));
    }
    return true;
}
