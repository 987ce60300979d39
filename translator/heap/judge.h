/* Scores allocators by replay, on all cores. Each is replayed once, however often it comes up, and
 * only while it keeps up with the best of the earlier batches. No result depends on the threads. */
#pragma once

#include "translator/heap/objective.h"

typedef struct {
    char *description;
    HeapPlan plan;
    bool is_whole; /* it was replayed to the end, and so has a cost */
    HeapCost cost;
    double fitness; /* lower is better; any whole one is better than any other */
} Verdict;

typedef struct Judge Judge;

/* Scores are relative to Kingsley's allocator. */
Judge *judge_new(const Workload *workload, const Objective *objective, GError **error);
void judge_free(Judge *judge);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Judge, judge_free)

/* The verdict is the judge's, and is filled in by the next judge_batch(). */
const Verdict *judge_submit(Judge *judge, const HeapPlan *plan);
void judge_batch(Judge *judge);

const HeapCost *judge_yardstick(const Judge *judge);
unsigned judge_count(const Judge *judge); /* of distinct allocators */

/* New arrays of the whole Verdicts: all, best first; and by their memory, those that no other
 * matches in every cost. */
GPtrArray *judge_ranking(const Judge *judge);
GPtrArray *judge_front(const Judge *judge);
