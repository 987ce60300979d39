/* An allocator in words, which is what the grammar produces and `--allocator` takes:
 *
 *     tlsf lists=4 reclaim=16; slabs page=512 sizes=1-64/8,200; list fit=best sizes=300-900
 *
 * docs/heap.md has the language. Whatever parses is an allocator that serves every request. */
#pragma once

#include "common/error.h"
#include "runtime/heap/plan.h"

/* What the machine decides, and not the search. */
typedef struct {
    Size growth;       /* as in HeapBase */
    Size mapped_bytes; /* how much of the heap the slabs' map covers; a power of two */
    bool is_paged;     /* tables cost only the part that is used */
} HeapSetting;

/* Selectors are cut down to what their layer can hold, so that texts which mean the same give equal
 * plans. */
bool description_parse(const char *text, const HeapSetting *setting, HeapPlan *plan,
                       GError **error);

char *description_print(const HeapPlan *plan);

/* The same as the members of a C initialiser, one layer to a line. */
char *description_print_c(const HeapPlan *plan);
