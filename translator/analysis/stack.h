/* Follows sp, and the values derived from it, through a region, and decides which stack slots
 * become symbolic registers.
 *
 * Nothing here proves that no pointer of the region reaches a slot. That is checked at run time
 * against the windows (guards.h). A handler's pointer is not, so no slot is one whose address the
 * function is seen to take. */
#pragma once

#include "translator/analysis/region.h"

/* Offsets are from sp at the region's entry. */
#define STACK_UNKNOWN INT32_MIN

typedef struct {
    int32_t start, end;
} StackSpan;

typedef struct {
    StackSpan span; /* 1, 2 or 4 bytes */
    bool is_input;  /* may be read before it is written */
    bool is_written;
    bool is_pushed; /* by an instruction that moves sp, so it is no part of an array */
} Slot;

typedef struct {
    int32_t offset; /* STACK_UNKNOWN if the address is not sp plus a constant */
    uint8_t bytes;
    bool is_store, moves_sp;
    unsigned slot; /* NO_VERTEX if the access stays in memory */
} StackSite;

/* Which registers hold sp plus a constant. */
typedef struct {
    int32_t offsets[LOC_PC];
} StackRegisters;

typedef struct {
    StackRegisters *at_block; /* those at block 0 are assumed, and have to be tested at the entry */
    StackSite *sites;
    GArray *slots;        /* Slot, by offset */
    GArray *windows;      /* Slot: runs of slots, with the gaps that nothing seems to point into */
    uint32_t frame_bytes; /* how far below its entry sp goes */
    GHashTable *sp_after; /* const Step * -> offset of sp once it has run */
} Stack;

/* Where an object begins that is reached through pointers, and where it ends if that is known;
 * otherwise it is taken to end at the first gap between the slots. */
typedef struct {
    int32_t start, end; /* end == start if unknown */
} StackObject;

/* Returns NULL, with *culprit set, if sp is not known at some statement. */
Stack *stack_analyse(const Region *region, const GArray *objects, CodeAddress *culprit);
void stack_free(Stack *stack);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Stack, stack_free)
