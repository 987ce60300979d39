/* Egger's integer program, with the stack as one more competitor:
 *
 *     minimise    the cost of each item in its place, less what the stack's room saves
 *     subject to  pinned bytes + gates of paged items + the stack's room + the buffer <= capacity
 *                 each paged item fits the buffer
 *
 * For a given buffer this is a multiple-choice knapsack, and the best buffer is as large as some
 * paged item, in whole pages. So dynamic programming solves it exactly, with no solver to install.
 */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

typedef enum { SPM_EXTERNAL, SPM_PINNED, SPM_PAGED, SPM_PLACES } SpmPlace;

enum { SPM_BUFFER_PAGE_BYTES = 64 };
#define SPM_NEVER (INT64_MAX / 4)

typedef struct {
    uint32_t bytes[SPM_PLACES]; /* that it takes for good */
    uint32_t buffer_bytes;
    int64_t costs[SPM_PLACES]; /* SPM_NEVER where it cannot go */
} SpmItem;

typedef struct {
    uint32_t bytes;
    int64_t saving;
} SpmRoom;

typedef struct {
    GArray *items; /* SpmItem */
    GArray *rooms; /* SpmRoom, of which the stack gets one or none */
    uint32_t capacity;
    uint32_t manager_bytes; /* taken as well if there is a buffer */
} SpmProblem;

typedef struct {
    int64_t cost;
    uint32_t buffer_bytes;
    int room;         /* or -1 */
    uint8_t places[]; /* SpmPlace, for each item */
} SpmSolution;

/* Both are exact if sizes are multiples of 4 and the capacity is at most 16 KB. Beyond that, sizes
 * are rounded up to a 4096th of it. The first takes a buffer that fits; free the results with
 * g_free. */
SpmSolution *spm_solve_for_buffer(const SpmProblem *problem, uint32_t buffer_bytes);
SpmSolution *spm_solve(const SpmProblem *problem);
