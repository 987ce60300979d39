/* What discovery knows of each halfword of code. Private to the analyses that build and use it. */
#pragma once

#include "translator/analysis/code.h"
#include "translator/arm/decode.h"

typedef enum {
    ENTRY_NONE,
    ENTRY_POSSIBLE, /* something points here, or nothing reaches here */
    ENTRY_CERTAIN,  /* a function starts here */
} EntryKind;

typedef struct Cell {
    const struct Cell *reached_from; /* the instruction that first led here, but for a call */
    const Instruction *instruction;  /* what code_instruction last gave for it */
    CodeAddress address;             /* of the instruction that starts here, if is_reached */
    CodeAddress target;              /* of a direct jump or call */
    uint32_t waiters;                /* the head of a list that explore.c keeps */
    uint32_t owner;                  /* one more than the index of its function */
    uint32_t node;                   /* its index among that function's instructions */
    uint8_t size;                    /* 0 until it has been decoded */
    ItState it_state;
    Flow flow : 3;
    EntryKind entry : 2;
    bool is_reached : 1;
    bool falls_through : 1; /* always, or when its condition fails, or when its callee returns */
    bool may_return : 1;    /* a path leads from here to a return */
    bool is_inside : 1;     /* the second half of an instruction */
    bool is_data : 1;
} Cell;

struct Code {
    const Image *image;
    Decoder *decoder;
    const GArray *ranges;     /* ImageSection */
    GPtrArray *cells;         /* for each range, a Cell for each halfword */
    GHashTable *jump_targets; /* CodeAddress to a GArray of them */
    GHashTable *callee_kinds; /* CodeAddress to what idioms.c has made of it */
    GArray *no_targets;
    GArray *entries;          /* CodeAddress, as they were found */
    GPtrArray *functions;     /* CodeFunction, sorted */
    GPtrArray *owners;        /* the same, as they were found */
    GHashTable *instructions; /* by address and IT state */
    GData *memos;
};

void map_init(Code *code, const Image *image);
void map_clear(Code *code);

/* The halfword at an address, whatever it holds; NULL outside code. */
Cell *map_halfword(const Code *code, uint32_t address);

/* NULL unless an instruction has been found at this address, in this instruction set. */
Cell *map_instruction(const Code *code, CodeAddress address);

/* Decodes without text. The result lasts until anything else is decoded. */
const Instruction *map_peek(const Code *code, CodeAddress address, ItState it_state);

void map_mark_data(Code *code, uint32_t address, uint32_t bytes);
void map_add_jump_target(Code *code, CodeAddress jump, CodeAddress target);

/* Replaces the contents of an array with the instructions (Cell *) that may follow one. Calls are
 * stepped over. */
void map_successors(Code *code, const Cell *cell, GPtrArray *successors);
