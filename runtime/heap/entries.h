/* The C library's entry points. Newlib's plain ones call those that take a context. */
#pragma once

#include "runtime/heap/allocator.h"
#include "runtime/heap/lock.h"

typedef Word Operation(Word first, Word second);

INLINE Word do_malloc(Size request, Word unused __attribute__((unused)))
{
    return heap_allocate(request);
}

INLINE Word do_free(Address block, Word unused __attribute__((unused)))
{
    heap_release(block);
    return block;
}

OUT_OF_LINE Address release_with_header_for_null(Address block)
{
    heap_release(block);
    return 0;
}

OUT_OF_LINE Address release_for_null(Address block)
{
    Size size = slab_size_of(block);
    if (!size && !is_kingsley())
        return release_with_header_for_null(block);
    if (size)
        slab_give(block, size);
    else
        kingsley_release(block);
    return 0;
}

/* Some interpreters allocate and free by nothing else, so here too every call comes last. */
INLINE Word do_realloc(Address block, Size request)
{
    if (!block)
        return allocate_out_of_line(request);
    return request || !HEAP_REALLOC_FREES ? heap_resize(block, request) : release_for_null(block);
}

INLINE Word do_pvalloc(Size alignment, Size request)
{
    bool is_sane = request <= HEAP_MAX_REQUEST;
    return heap_allocate_aligned(alignment, is_sane ? heap_round_up(request, alignment) : request);
}

INLINE Word do_usable_size(Address block, Word unused __attribute__((unused)))
{
    return heap_usable_size(block);
}

INLINE Word in_context(Operation *operation, void *context, Word first, Word second)
{
    if (HEAP_NEWLIB && operation != do_free)
        store(STATE + HEAP_SYSTEM, (Word)context);
    return operation(first, second);
}

INLINE Word locked(Operation *operation, void *context, Word first, Word second)
{
    lock(context);
    Word result = in_context(operation, context, first, second);
    unlock(context);
    return result;
}

OUT_OF_LINE Word locked_out_of_line(Word first, Word second, Operation *operation)
{
    return locked(operation, NULL, first, second);
}

/* On Linux the lock is seldom needed, and must not make the common case save registers. */
INLINE void *perform(Operation *operation, void *context, Word first, Word second)
{
    if (__builtin_expect(!needs_lock(), true))
        return (void *)in_context(operation, context, first, second);
    return (void *)(HEAP_NEWLIB ? locked(operation, context, first, second)
                                : locked_out_of_line(first, second, operation));
}

#if HEAP_NEWLIB
#define ENTRY(name, ...) _##name##_r(void *context, __VA_ARGS__)
#define CONTEXT context
#else
#define ENTRY(name, ...) name(__VA_ARGS__)
#define CONTEXT NULL
#endif

void *ENTRY(malloc, size_t request)
{
    return perform(do_malloc, CONTEXT, request, 0);
}

void ENTRY(free, void *block)
{
    perform(do_free, CONTEXT, (Address)block, 0);
}

void *ENTRY(calloc, size_t count, size_t each)
{
    return perform(heap_allocate_zeroed, CONTEXT, count, each);
}

void *ENTRY(realloc, void *block, size_t request)
{
    return perform(do_realloc, CONTEXT, (Address)block, request);
}

void *ENTRY(memalign, size_t alignment, size_t request)
{
    return perform(heap_allocate_aligned, CONTEXT, alignment, request);
}

void *ENTRY(valloc, size_t request)
{
    return perform(heap_allocate_aligned, CONTEXT, HEAP_SYSTEM_PAGE, request);
}

void *ENTRY(pvalloc, size_t request)
{
    return perform(do_pvalloc, CONTEXT, HEAP_SYSTEM_PAGE, request);
}

size_t ENTRY(malloc_usable_size, void *block)
{
    return (size_t)perform(do_usable_size, CONTEXT, (Address)block, 0);
}

#if !HEAP_NEWLIB
/* Where this is not memalign() by another name, it is stricter. */
void *aligned_alloc(size_t alignment, size_t request)
{
    if (alignment && !(alignment & (alignment - 1)))
        return memalign(alignment, request);
    if (HEAP_FINDS_ERRNO)
        *__errno_location() = ERROR_INVALID;
    return NULL;
}

int posix_memalign(void **result, size_t alignment, size_t request)
{
    if (alignment < sizeof(void *) || alignment & (alignment - 1))
        return ERROR_INVALID;
    void *block = memalign(alignment, request);
    if (block)
        *result = block;
    return block ? 0 : ERROR_NO_MEMORY;
}
#endif
