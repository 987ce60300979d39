/* Where a run spent its time, as a tree of calling contexts. Plain data: the simulator fills it.
 * Addresses are link-time addresses of the main program. */
#pragma once

#include "common/address.h"

#include <glib.h>

typedef struct {
    CodeAddress address;
    uint64_t count;       /* executions, whether or not the condition held */
    uint64_t cycles;      /* its own, misses included; not a callee's */
    uint64_t miss_cycles; /* spent waiting for the data cache */
} ProfileSite;

/* A write to pc that took effect: branches, calls and returns, direct or not. */
typedef struct {
    CodeAddress from, to;
    uint64_t count;
} ProfileJump;

enum { PROFILE_STACK_STEP = 16, PROFILE_MAX_TRACE_STEPS = 1 << 23 };

typedef struct {
    uint32_t address; /* at run time; a multiple of the step */
    uint64_t count;   /* of accesses to that many bytes */
} ProfileStackUse;

/* All activations that were reached through one chain of call sites. A tail call stays in its
 * caller's context; recursion goes back to the context that the chain already has. */
typedef struct ProfileContext {
    struct ProfileContext *parent;
    CodeAddress call_site;
    GArray *sites;       /* ProfileSite, sorted by address */
    GArray *jumps;       /* ProfileJump, sorted by from, then to */
    GPtrArray *children; /* ProfileContext, one for each call site, sorted by it */
    uint32_t sp;         /* the highest with which it was entered, at run time */
    GArray *stack_uses;  /* ProfileStackUse, sorted by address; only of a traced run */
} ProfileContext;

typedef struct {
    CodeAddress from, to;
} ProfileStep;

typedef struct {
    GPtrArray *contexts; /* all of them, parents first */
    uint64_t cycles;
    /* ProfileStep, of a traced run: its first few million jumps in order. One that repeats with no
     * other in between is there only twice. */
    GArray *trace;
} Profile;

const ProfileSite *profile_site(const ProfileContext *context, CodeAddress address); /* or NULL */
const ProfileJump *profile_jumps(const ProfileContext *context, CodeAddress from, unsigned *count);
const ProfileContext *profile_callee(const ProfileContext *context, CodeAddress call_site);

/* For whoever fills a profile: add each new context to `contexts`, and sort once at the end. */
Profile *profile_new(void);
ProfileContext *profile_context_new(ProfileContext *parent, CodeAddress call_site);
void profile_sort(Profile *profile);

/* Adds another run, whose contexts keep a root of their own, and frees it. */
void profile_merge(Profile *profile, Profile *other);

void profile_free(Profile *profile);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Profile, profile_free)
