/* Grammatical evolution, after Risco-Martín et al.: an individual is a string of codons, which the
 * grammar turns into an allocator. The same seed gives the same search. */
#pragma once

#include "translator/heap/grammar.h"
#include "translator/heap/judge.h"

typedef struct {
    uint32_t seed;
    unsigned population, generations;
    double crossover; /* the probability for a pair of parents */
    double mutation;  /* and for each codon */
    void (*progress)(const char *text);
} Evolution;

/* Leaves its results with the judge. Fails if the grammar produces what is no allocator. */
bool evolve(const Grammar *grammar, const HeapSetting *setting, const Evolution *evolution,
            Judge *judge, GError **error);
