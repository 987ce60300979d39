/* Assembly text for code that is added to a program. What differs between A32, Thumb-2 and Thumb-1,
 * between near and far, and between fixed and position-independent programs is settled here.
 * No sequence changes the flags, or keeps anything below sp. */
#pragma once

#include "translator/elf/image.h"
#include "translator/ir/transfer.h"

/* Reach is judged before the code is assembled, as if it had this size. */
enum { ASSEMBLY_MAX_BYTES = 1 << 20 };

enum { REACH_A32 = 32 << 20, REACH_THUMB_2 = 16 << 20, REACH_THUMB_1_CALL = 4 << 20 };

typedef struct {
    const Image *image;
    uint32_t origin; /* where the text will begin */
    GString *text;
    bool thumb;
    uint32_t bytes; /* never less than the size so far; the same holds for differences */
    unsigned label_count;
    bool in_macro;
    bool is_movable; /* the code will run at other addresses, so it branches only within itself */
    GString *pool;   /* literals that wait for a place */
    uint32_t pool_bytes, pool_first_use;
} Assembly;

/* Somewhere to go: a label in the added code or, without one, an address of the program. */
typedef struct {
    char label[40];
    CodeAddress address; /* of a label, only the Thumb bit counts */
    bool is_own;         /* a label that moves with the code which refers to it */
} Target;

Target target_at(CodeAddress address);
Target target_named(bool thumb, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Whether a branch at an address reaches all of the added code, and the other way round. */
bool assembly_reaches(uint32_t origin, uint32_t address, uint32_t reach);

Assembly *assembly_new(const Image *image, uint32_t origin);
void assembly_free(Assembly *assembly);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Assembly, assembly_free)

/* The first only tells the assembler. The second also takes the processor to the other set. */
void assembly_mode(Assembly *assembly, bool thumb);
void assembly_switch_mode(Assembly *assembly);

bool assembly_is_thumb_1(const Assembly *assembly);

/* A line that takes no room, one that takes so many bytes, and an instruction. */
void assembly_note(Assembly *assembly, const char *format, ...) G_GNUC_PRINTF(2, 3);
void assembly_sized(Assembly *assembly, unsigned bytes, const char *format, ...)
    G_GNUC_PRINTF(3, 4);
void assembly_emit(Assembly *assembly, const char *format, ...) G_GNUC_PRINTF(2, 3);

Target assembly_new_label(Assembly *assembly);
void assembly_place(Assembly *assembly, Target label);

/* Places the waiting literals. Control must not fall in. */
void assembly_flush(Assembly *assembly);

/* Places them, behind a branch, if so many more bytes could put one out of reach. */
void assembly_make_room(Assembly *assembly, uint32_t bytes);

/* Thumb-1 loads only r0 to r7, and has no conditions. An address moves with the load bias. */
void assembly_load_constant(Assembly *assembly, unsigned condition, Location to, uint32_t value);
void assembly_load_address(Assembly *assembly, Location to, Target target);

/* Without a literal if it can, since that may miss the data cache. Not for Thumb-1. */
void assembly_make_constant(Assembly *assembly, Location to, uint32_t value);

/* As in "push {r0, r4}". Nothing for no registers. */
void assembly_transfer_list(Assembly *assembly, const char *mnemonic, LocationSet registers);
void assembly_move_sp(Assembly *assembly, int32_t bytes);
void assembly_read_flags(Assembly *assembly, Location to);
void assembly_write_flags(Assembly *assembly, Location from, bool ge_too);

/* Any distance and either instruction set, changing only what is dead. Flushes the literals. */
void assembly_jump(Assembly *assembly, Target target, LocationSet dead);

/* The same, for a condition other than always; not in Thumb-1, or if it needs more than one
 * branch. Returns false then, and emits nothing. */
bool assembly_jump_if(Assembly *assembly, unsigned condition, Target target);

/* A bl or blx, if one reaches. Movable code can always call. */
bool assembly_call(Assembly *assembly, Target callee);

/* Scratch registers: dead ones if there are any, else pushed ones that are not in `in_use`. */
typedef struct {
    Location registers[3];
    LocationSet pushed;
} Borrowed;

Borrowed assembly_borrow(Assembly *assembly, unsigned count, LocationSet dead, LocationSet in_use);
void assembly_give_back(Assembly *assembly, const Borrowed *borrowed);

const char *assembly_condition_name(unsigned condition);

/* The core registers, pc included, that a piece of assembly text mentions. */
LocationSet assembly_registers_named(const char *text);
