/* A hot loop or function, and the circuits that could stand for it. They differ in how seldom a
 * path may have run and still be in hardware: fewer paths take less area, and exit more often.
 * They also differ in what they share: callees, multipliers and floating-point units. */
#pragma once

#include "hls/hardware.h"

typedef struct {
    RegionRequest request;
    uint64_t cycles;     /* in the profile, with those of its callees */
    uint64_t own_cycles; /* without those of its callees, or of loops that are candidates */
    uint64_t arrivals;   /* how often its first instruction ran */
    double lowest_price; /* selection_lowest_price() */
    GPtrArray *variants; /* Hardware: those that fit and would save cycles */
    char *refusal;       /* why there are none */
    double shortfall;    /* the share of its foreseen work that a trial saw left to the CPU */

    const Hardware *chosen; /* or NULL */
    double outside;         /* the share of its arrivals that no other chosen region takes in */
    const Hardware *inside; /* the chosen region that takes in most of the others */
    const Hardware *around; /* the hottest chosen region that it would take in */
} Candidate;

/* Fills in the variants, or the refusal. The options have to give the room. */
void candidate_build(Candidate *candidate, Code *code, const HardwareOptions *options);

/* Takes a candidate out of the running. */
void candidate_refuse(Candidate *candidate, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Why a candidate is not chosen, as "[tag] text". */
char *candidate_reason(const Candidate *candidate);

/* An array of Candidate that owns their parts. */
GArray *candidates_new(void);
