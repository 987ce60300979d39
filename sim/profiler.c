/* Each site remembers the sites that last followed it, so a step seldom needs a hash table. */
#include "sim/profiler.h"

#include "common/array.h"

/* Past these, a callee counts in its caller's context and the shadow stack starts afresh. */
enum { MAX_CONTEXTS = 20000, MAX_FRAMES = 1 << 20, MAX_HANDLERS = 64 };

/* The stack ends this far below its first sp, and a push reaches this far below the latest. */
enum { MAX_STACK_BYTES = 8 << 20, MAX_PUSH_BYTES = 128 };

typedef struct Context {
    struct Context *parent;
    CodeAddress call_site;
    GHashTable *sites;      /* Site, by address */
    GHashTable *jumps;      /* Jump, by its ends */
    GHashTable *stack_uses; /* a count, by address */
    uint32_t sp;
    ProfileContext *result;
} Context;

typedef struct {
    uint64_t ends; /* from, then to; first, to serve as the key */
    uint64_t count;
} Jump;

typedef struct Site {
    ProfileSite counts;
    Context *context;
    Context *callee;
    struct Site *next, *target;
    Jump *last_jump;
    unsigned bytes;
} Site;

typedef struct {
    Context *caller;
    CodeAddress return_address;
    uint32_t sp;
} Frame;

typedef struct {
    Site *site;
    Flow flow;
    unsigned depth;
} Interruption;

struct Profiler {
    uc_engine *cpu;
    GPtrArray *contexts; /* parents first */
    GArray *frames;
    GArray *interruptions;
    Site *site;   /* that the next instruction follows */
    Site *payer;  /* of the last instruction; it differs only at the ends of a handler */
    Site outside; /* stands before the first instruction of the run, and of a handler */
    uint64_t cycles, miss_cycles;
    GArray *trace; /* ProfileStep, or NULL */
};

static Context *add_context(Profiler *profiler, Context *parent, CodeAddress call_site)
{
    Context *context = g_new0(Context, 1);
    context->parent = parent;
    context->call_site = call_site;
    context->sites = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    context->jumps = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
    context->stack_uses = g_hash_table_new(NULL, NULL);
    g_ptr_array_add(profiler->contexts, context);
    return context;
}

static void free_context(void *data)
{
    Context *context = data;
    g_hash_table_unref(context->sites);
    g_hash_table_unref(context->jumps);
    g_hash_table_unref(context->stack_uses);
    g_free(context);
}

Profiler *profiler_new(uc_engine *cpu, bool traces)
{
    Profiler *profiler = g_new0(Profiler, 1);
    profiler->cpu = cpu;
    profiler->contexts = g_ptr_array_new_with_free_func(free_context);
    profiler->frames = ARRAY_OF(Frame);
    profiler->interruptions = ARRAY_OF(Interruption);
    profiler->outside.context = add_context(profiler, NULL, 0);
    profiler->outside.context->sp = cpu_read(cpu, UC_ARM_REG_SP);
    profiler->site = profiler->payer = &profiler->outside;
    profiler->trace = traces ? ARRAY_OF(ProfileStep) : NULL;
    return profiler;
}

void profiler_free(Profiler *profiler)
{
    g_ptr_array_unref(profiler->contexts);
    g_array_unref(profiler->frames);
    g_array_unref(profiler->interruptions);
    g_clear_pointer(&profiler->trace, g_array_unref);
    g_free(profiler);
}

/* ---- The shadow stack ---- */

static Context *find_callee(Profiler *profiler, const Site *site)
{
    for (Context *context = site->context; context->parent; context = context->parent)
        if (context->call_site == site->counts.address)
            return context;
    if (profiler->contexts->len == MAX_CONTEXTS)
        return site->context;
    return add_context(profiler, site->context, site->counts.address);
}

static const Frame *top_frame(const Profiler *profiler)
{
    return profiler->frames->len ? AT(profiler->frames, Frame, profiler->frames->len - 1) : NULL;
}

static Context *pop_frame(Profiler *profiler)
{
    Context *caller = top_frame(profiler)->caller;
    g_array_set_size(profiler->frames, profiler->frames->len - 1);
    return caller;
}

static Context *call(Profiler *profiler, Site *site, uint32_t sp)
{
    if (!site->callee)
        site->callee = find_callee(profiler, site);
    if (profiler->frames->len == MAX_FRAMES)
        g_array_set_size(profiler->frames, 0);
    APPEND(profiler->frames, Frame, {site->context, site->counts.address + site->bytes, sp});
    site->callee->sp = MAX(site->callee->sp, sp);
    return site->callee;
}

/* The stack pointer says which calls are over, which also holds for longjmp and exceptions. At the
 * caller's own sp, only a return ends a call: a leaf's jump table does not. */
static Context *unwind(Profiler *profiler, Context *context, Flow flow, CodeAddress to, uint32_t sp)
{
    while (top_frame(profiler) && top_frame(profiler)->sp < sp)
        context = pop_frame(profiler);
    const Frame *top = top_frame(profiler);
    if (top && (top->return_address == to || (flow == FLOW_RETURN && top->sp == sp)))
        context = pop_frame(profiler);
    return context;
}

static Context *context_after(Profiler *profiler, Site *site, Flow flow, CodeAddress to)
{
    if (flow == FLOW_BRANCH)
        return site->context;
    uint32_t sp = cpu_read(profiler->cpu, UC_ARM_REG_SP);
    /* Before blx, an indirect call was `mov lr, pc` and a jump. */
    if (flow == FLOW_CALL || (flow == FLOW_INDIRECT && cpu_read(profiler->cpu, UC_ARM_REG_LR) ==
                                                           site->counts.address + site->bytes))
        return call(profiler, site, sp);
    return unwind(profiler, site->context, flow, to, sp);
}

void profiler_enter_handler(Profiler *profiler, Flow arrival)
{
    if (profiler->interruptions->len == MAX_HANDLERS) /* the oldest have left by a jump */
        g_array_remove_index(profiler->interruptions, 0);
    APPEND(profiler->interruptions, Interruption, {profiler->site, arrival, profiler->frames->len});
    /* This frame keeps the handler's own return from ending an interrupted call. */
    APPEND(profiler->frames, Frame,
           {profiler->outside.context, 0, cpu_read(profiler->cpu, UC_ARM_REG_SP)});
    profiler->site = &profiler->outside;
}

Flow profiler_leave_handler(Profiler *profiler)
{
    GArray *interruptions = profiler->interruptions;
    if (!interruptions->len)
        return FLOW_NEXT;
    Interruption last = *AT(interruptions, Interruption, interruptions->len - 1);
    g_array_set_size(interruptions, interruptions->len - 1);
    g_array_set_size(profiler->frames, MIN(profiler->frames->len, last.depth));
    profiler->site = last.site;
    return last.flow;
}

/* ---- Counting ---- */

static Site *find_site(Site **remembered, Context *context, CodeAddress address)
{
    Site *site = *remembered;
    if (G_LIKELY(site && site->counts.address == address && site->context == context))
        return site;
    site = g_hash_table_lookup(context->sites, GUINT_TO_POINTER(address));
    if (!site) {
        site = g_new0(Site, 1);
        site->counts.address = address;
        site->context = context;
        g_hash_table_insert(context->sites, GUINT_TO_POINTER(address), site);
    }
    *remembered = site;
    return site;
}

static void count_jump(Site *from, CodeAddress to)
{
    Jump wanted = {.ends = (uint64_t)from->counts.address << 32 | to};
    if (!from->last_jump || from->last_jump->ends != wanted.ends) {
        from->last_jump = g_hash_table_lookup(from->context->jumps, &wanted);
        if (!from->last_jump) {
            from->last_jump = g_memdup2(&wanted, sizeof wanted);
            g_hash_table_add(from->context->jumps, from->last_jump);
        }
    }
    from->last_jump->count++;
}

static void trace_jump(GArray *trace, ProfileStep step)
{
    bool repeats = trace->len >= 2;
    for (unsigned back = 1; repeats && back <= 2; back++)
        repeats = memcmp(AT(trace, ProfileStep, trace->len - back), &step, sizeof step) == 0;
    if (!repeats && trace->len < PROFILE_MAX_TRACE_STEPS)
        g_array_append_val(trace, step);
}

void profiler_access(Profiler *profiler, uint32_t address)
{
    uint32_t top = profiler->outside.context->sp;
    if (!profiler->trace || top - 1 - address >= MAX_STACK_BYTES ||
        (uint64_t)address + MAX_PUSH_BYTES < cpu_read(profiler->cpu, UC_ARM_REG_SP))
        return;
    GHashTable *uses = profiler->site->context->stack_uses;
    void *key = GUINT_TO_POINTER(address & -PROFILE_STACK_STEP);
    g_hash_table_insert(uses, key,
                        GSIZE_TO_POINTER(GPOINTER_TO_SIZE(g_hash_table_lookup(uses, key)) + 1));
}

static void charge(Profiler *profiler, uint64_t cycles, uint64_t miss_cycles)
{
    profiler->payer->counts.cycles += cycles - profiler->cycles;
    profiler->payer->counts.miss_cycles += miss_cycles - profiler->miss_cycles;
    profiler->cycles = cycles;
    profiler->miss_cycles = miss_cycles;
}

void profiler_step(Profiler *profiler, CodeAddress address, unsigned bytes, Flow arrival,
                   uint64_t cycles, uint64_t miss_cycles)
{
    Site *site = profiler->site;
    charge(profiler, cycles, miss_cycles);
    if (arrival < FLOW_BRANCH) {
        site = find_site(&site->next, site->context, address);
    } else {
        count_jump(site, address);
        if (profiler->trace)
            trace_jump(profiler->trace, (ProfileStep){site->counts.address, address});
        site = find_site(&site->target, context_after(profiler, site, arrival, address), address);
    }
    site->bytes = bytes;
    site->counts.count++;
    profiler->site = profiler->payer = site;
}

/* ---- The result ---- */

static ProfileContext *export_context(const Context *context, uint32_t bias)
{
    ProfileContext *result = profile_context_new(context->parent ? context->parent->result : NULL,
                                                 context->parent ? context->call_site - bias : 0);
    GHashTableIter iterator;
    void *value;
    g_hash_table_iter_init(&iterator, context->sites);
    while (g_hash_table_iter_next(&iterator, NULL, &value)) {
        ProfileSite site = ((const Site *)value)->counts;
        site.address -= bias;
        g_array_append_val(result->sites, site);
    }
    g_hash_table_iter_init(&iterator, context->jumps);
    while (g_hash_table_iter_next(&iterator, NULL, &value)) {
        const Jump *jump = value;
        APPEND(result->jumps, ProfileJump,
               {(uint32_t)(jump->ends >> 32) - bias, (uint32_t)jump->ends - bias, jump->count});
    }
    result->sp = context->sp;
    void *key;
    g_hash_table_iter_init(&iterator, context->stack_uses);
    while (g_hash_table_iter_next(&iterator, &key, &value))
        APPEND(result->stack_uses, ProfileStackUse,
               {GPOINTER_TO_UINT(key), GPOINTER_TO_SIZE(value)});
    return result;
}

Profile *profiler_finish(Profiler *profiler, uint32_t bias, uint64_t cycles, uint64_t miss_cycles)
{
    charge(profiler, cycles, miss_cycles);
    Profile *profile = profile_new();
    profile->cycles = cycles;
    for (unsigned i = 0; i < profiler->contexts->len; i++) {
        Context *context = profiler->contexts->pdata[i];
        context->result = export_context(context, bias);
        g_ptr_array_add(profile->contexts, context->result);
    }
    if (profiler->trace)
        FOR_EACH (ProfileStep, step, profiler->trace)
            APPEND(profile->trace, ProfileStep, {step->from - bias, step->to - bias});
    profile_sort(profile);
    return profile;
}
