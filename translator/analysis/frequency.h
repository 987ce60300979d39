/* A profile as one activation in a region sees it: the sum over the calling contexts in which
 * that activation runs. */
#pragma once

#include "common/profile.h"

#define FREQUENCY_ANYWHERE 0

typedef struct Frequency Frequency;

Frequency *frequency_around(const Profile *profile, CodeAddress address); /* wherever it ran */
Frequency *frequency_callee(const Frequency *caller, const CodeAddress *call_sites, unsigned count);
void frequency_free(Frequency *frequency);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Frequency, frequency_free)

uint64_t frequency_count(const Frequency *frequency, CodeAddress address);
uint64_t frequency_cycles(const Frequency *frequency, CodeAddress address); /* data misses apart */
uint64_t frequency_callee_cycles(const Frequency *caller, CodeAddress call_site); /* all in all */
/* The instructions that ran so often under a call, those of further callees included. */
unsigned frequency_callee_size(const Frequency *caller, CodeAddress call_site,
                               uint64_t least_count);
uint64_t frequency_jumps(const Frequency *frequency, CodeAddress from, CodeAddress to);
GArray *frequency_targets(const Frequency *frequency, CodeAddress from); /* CodeAddress */
