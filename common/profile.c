#include "common/profile.h"

#include "common/array.h"

#include <stdlib.h>

static int compare_sites(const void *a, const void *b)
{
    return COMPARE(((const ProfileSite *)a)->address, ((const ProfileSite *)b)->address);
}

static int compare_origins(const void *a, const void *b)
{
    return COMPARE(((const ProfileJump *)a)->from, ((const ProfileJump *)b)->from);
}

static int compare_jumps(const void *a, const void *b)
{
    int order = compare_origins(a, b);
    return order ? order : COMPARE(((const ProfileJump *)a)->to, ((const ProfileJump *)b)->to);
}

static int compare_stack_uses(const void *a, const void *b)
{
    return COMPARE(((const ProfileStackUse *)a)->address, ((const ProfileStackUse *)b)->address);
}

static int compare_children(const void *a, const void *b)
{
    return COMPARE((*(const ProfileContext *const *)a)->call_site,
                   (*(const ProfileContext *const *)b)->call_site);
}

/* bsearch, which may not be given the NULL that an empty array holds. */
static const void *search(const void *key, const void *items, size_t count, size_t size,
                          GCompareFunc compare)
{
    return count ? bsearch(key, items, count, size, compare) : NULL;
}

const ProfileSite *profile_site(const ProfileContext *context, CodeAddress address)
{
    ProfileSite key = {.address = address};
    return search(&key, context->sites->data, context->sites->len, sizeof key, compare_sites);
}

const ProfileJump *profile_jumps(const ProfileContext *context, CodeAddress from, unsigned *count)
{
    ProfileJump key = {.from = from};
    const GArray *jumps = context->jumps;
    const ProfileJump *first = search(&key, jumps->data, jumps->len, sizeof key, compare_origins);
    *count = 0;
    if (!first)
        return NULL;
    while (first > AT(jumps, ProfileJump, 0) && first[-1].from == from)
        first--;
    while (first + *count < AT(jumps, ProfileJump, jumps->len) && first[*count].from == from)
        ++*count;
    return first;
}

const ProfileContext *profile_callee(const ProfileContext *context, CodeAddress call_site)
{
    const ProfileContext *key = &(ProfileContext){.call_site = call_site};
    const ProfileContext *const *child = search(
        &key, context->children->pdata, context->children->len, sizeof(void *), compare_children);
    return child ? *child : NULL;
}

static void free_context(void *data)
{
    ProfileContext *context = data;
    g_array_unref(context->sites);
    g_array_unref(context->jumps);
    g_array_unref(context->stack_uses);
    g_ptr_array_unref(context->children);
    g_free(context);
}

Profile *profile_new(void)
{
    Profile *profile = g_new0(Profile, 1);
    profile->contexts = g_ptr_array_new_with_free_func(free_context);
    profile->trace = ARRAY_OF(ProfileStep);
    return profile;
}

ProfileContext *profile_context_new(ProfileContext *parent, CodeAddress call_site)
{
    ProfileContext *context = g_new(ProfileContext, 1);
    *context = (ProfileContext){.parent = parent,
                                .call_site = call_site,
                                .sites = ARRAY_OF(ProfileSite),
                                .jumps = ARRAY_OF(ProfileJump),
                                .children = g_ptr_array_new(),
                                .stack_uses = ARRAY_OF(ProfileStackUse)};
    if (parent)
        g_ptr_array_add(parent->children, context);
    return context;
}

void profile_sort(Profile *profile)
{
    for (unsigned i = 0; i < profile->contexts->len; i++) {
        ProfileContext *context = profile->contexts->pdata[i];
        g_array_sort(context->sites, compare_sites);
        g_array_sort(context->jumps, compare_jumps);
        g_array_sort(context->stack_uses, compare_stack_uses);
        g_ptr_array_sort(context->children, compare_children);
    }
}

void profile_merge(Profile *profile, Profile *other)
{
    profile->cycles += other->cycles;
    g_array_append_vals(profile->trace, other->trace->data, other->trace->len);
    while (other->contexts->len)
        g_ptr_array_add(profile->contexts, g_ptr_array_steal_index(other->contexts, 0));
    profile_free(other);
}

void profile_free(Profile *profile)
{
    if (!profile)
        return;
    g_ptr_array_unref(profile->contexts);
    g_array_unref(profile->trace);
    g_free(profile);
}
