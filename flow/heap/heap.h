/* From a program to a bundle with an allocator made for it: trace, search, build and confirm. */
#pragma once

#include "flow/program.h"
#include "sim/machine.h"
#include "translator/heap/evolve.h"
#include "translator/rewrite/rewrite.h"

typedef struct {
    const MachineOptions *run;
    char *const *symbols;  /* as library_find() takes them */
    const char *allocator; /* a description to build in place of a search, good or bad; or NULL */
    const char *grammar_file; /* or NULL */
    Size memory_bytes;        /* for the heap; 0 for what the platform has */
    Objective objective;
    Evolution evolution;
    RewritePlace code_place, data_place; /* where the allocator goes, on bare metal */
} HeapOptions;

typedef struct {
    HeapUsage heap;
    uint64_t cycles; /* of the whole run */
} HeapMeasurement;

typedef struct {
    Bundle *bundle;
    GPtrArray *warnings; /* char * */
    unsigned operations; /* in the trace */
    HeapMeasurement original;

    Judge *judge; /* NULL if there was no search */

    char *description; /* of the allocator that was built last, or NULL */
    HeapMeasurement built;
    char *rejection; /* why the program keeps its own allocator; NULL if it does not */
} HeapOutcome;

bool heap_program(const Program *program, const HeapOptions *options, HeapOutcome *outcome,
                  GError **error);
void heap_outcome_clear(HeapOutcome *outcome);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(HeapOutcome, heap_outcome_clear)
