/* The allocator that a program has: its entry points, and what a new one needs of the C library. */
#pragma once

#include "common/heap_trace.h"
#include "translator/rewrite/replace.h"

typedef struct {
    GArray *entries;  /* HeapEntry */
    GArray *replaced; /* ReplacementSymbol: the same, and fork()'s hooks */
    GArray *imported; /* ReplacementSymbol */
    bool is_newlib;
    bool finds_errno;
    bool realloc_frees; /* with a size of 0 */
    bool locks;
    uint32_t single_threaded; /* the address of glibc's flag, or 0 */
} HeapLibrary;

/* A new array of the HeapEntry that a program's symbols name; empty if it has no allocator. */
GArray *library_entries(const Image *image);

/* Fails, and says what to do, unless the allocator can be replaced. `statements` gives symbols that
 * the file lacks, each as NAME=ADDRESS or NAME=none, and may be NULL. */
HeapLibrary *library_find(Code *code, char *const *statements, GError **error);
void library_free(HeapLibrary *library);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(HeapLibrary, library_free)
