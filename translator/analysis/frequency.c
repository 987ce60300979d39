#include "translator/analysis/frequency.h"

#include "common/array.h"

typedef const ProfileContext *Context;

struct Frequency {
    GArray *contexts;
};

static Frequency *frequency_new(void)
{
    Frequency *frequency = g_new(Frequency, 1);
    frequency->contexts = ARRAY_OF(Context);
    return frequency;
}

void frequency_free(Frequency *frequency)
{
    g_array_unref(frequency->contexts);
    g_free(frequency);
}

Frequency *frequency_around(const Profile *profile, CodeAddress address)
{
    Frequency *frequency = frequency_new();
    for (unsigned i = 0; i < profile->contexts->len; i++)
        if (profile_site(profile->contexts->pdata[i], address))
            APPEND(frequency->contexts, Context, profile->contexts->pdata[i]);
    return frequency;
}

Frequency *frequency_callee(const Frequency *caller, const CodeAddress *call_sites, unsigned count)
{
    Frequency *frequency = frequency_new();
    FOR_EACH (Context, context, caller->contexts) {
        for (unsigned i = 0; i < count; i++) {
            Context callee = profile_callee(*context, call_sites[i]);
            if (callee)
                g_array_append_val(frequency->contexts, callee);
        }
    }
    return frequency;
}

static ProfileSite sum_sites(const Frequency *frequency, CodeAddress address)
{
    ProfileSite sum = {.address = address};
    FOR_EACH (Context, context, frequency->contexts) {
        const ProfileSite *site = profile_site(*context, address);
        if (site) {
            sum.count += site->count;
            sum.cycles += site->cycles;
            sum.miss_cycles += site->miss_cycles;
        }
    }
    return sum;
}

uint64_t frequency_count(const Frequency *frequency, CodeAddress address)
{
    return sum_sites(frequency, address).count;
}

uint64_t frequency_cycles(const Frequency *frequency, CodeAddress address)
{
    ProfileSite sum = sum_sites(frequency, address);
    return sum.cycles - sum.miss_cycles;
}

static uint64_t cycles_within(Context context)
{
    uint64_t cycles = 0;
    FOR_EACH (ProfileSite, site, context->sites)
        cycles += site->cycles - site->miss_cycles;
    for (unsigned i = 0; i < context->children->len; i++)
        cycles += cycles_within(context->children->pdata[i]);
    return cycles;
}

uint64_t frequency_callee_cycles(const Frequency *caller, CodeAddress call_site)
{
    g_autoptr(Frequency) callee = frequency_callee(caller, &call_site, 1);
    uint64_t cycles = 0;
    FOR_EACH (Context, context, callee->contexts)
        cycles += cycles_within(*context);
    return cycles;
}

static unsigned sites_within(Context context, uint64_t least_count)
{
    unsigned count = 0;
    FOR_EACH (ProfileSite, site, context->sites)
        count += site->count >= least_count;
    for (unsigned i = 0; i < context->children->len; i++)
        count += sites_within(context->children->pdata[i], least_count);
    return count;
}

unsigned frequency_callee_size(const Frequency *caller, CodeAddress call_site, uint64_t least_count)
{
    g_autoptr(Frequency) callee = frequency_callee(caller, &call_site, 1);
    unsigned size = 0;
    FOR_EACH (Context, context, callee->contexts)
        size = MAX(size, sites_within(*context, least_count));
    return size;
}

uint64_t frequency_jumps(const Frequency *frequency, CodeAddress from, CodeAddress to)
{
    uint64_t sum = 0;
    FOR_EACH (Context, context, frequency->contexts) {
        unsigned count = 0;
        const ProfileJump *jumps = profile_jumps(*context, from, &count);
        for (unsigned i = 0; i < count; i++)
            if (to == FREQUENCY_ANYWHERE || jumps[i].to == to)
                sum += jumps[i].count;
    }
    return sum;
}

GArray *frequency_targets(const Frequency *frequency, CodeAddress from)
{
    GArray *targets = ARRAY_OF(CodeAddress);
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    FOR_EACH (Context, context, frequency->contexts) {
        unsigned count = 0;
        const ProfileJump *jumps = profile_jumps(*context, from, &count);
        for (unsigned i = 0; i < count; i++)
            if (g_hash_table_add(seen, GUINT_TO_POINTER(jumps[i].to)))
                g_array_append_val(targets, jumps[i].to);
    }
    return targets;
}
