/* Transfers: what one instruction does, as a machine-independent register transfer list.
 * The transfers of a list take effect one after the other. */
#pragma once

#include "translator/ir/op.h"

#include <glib.h>

/* Flags hold 0 or 1. Temporaries mean nothing outside their own list. */
typedef enum {
    LOC_R0 = 0,
    LOC_SP = 13,
    LOC_LR = 14,
    LOC_PC = 15, /* only written: where control goes, as a run-time address with its Thumb bit */
    LOC_N,
    LOC_Z,
    LOC_C,
    LOC_V,
    LOC_Q,
    LOC_GE0,               /* and the three that follow */
    LOC_TLS = LOC_GE0 + 4, /* the thread pointer, only read */
    LOC_FPSCR, /* but for the next two; read by all that depends on its mode, and never written */
    LOC_FLOAT_FLAGS,             /* its N, Z, C and V, as bits 3 to 0 */
    LOC_EXCEPTIONS,              /* its cumulative exception bits */
    LOC_S0,                      /* the 64 words of s0 to s31 and d16 to d31 */
    LOC_TEMPORARY = LOC_S0 + 64, /* the first of any number */
} Location;

/* A transfer makes at most one temporary, so no list names a location past the limit. */
enum { MAX_TRANSFERS = 96, LOCATION_LIMIT = LOC_TEMPORARY + MAX_TRANSFERS };

/* One bit for each location below LOC_TEMPORARY. */
typedef unsigned __int128 LocationSet;

#define LOCATION_BIT(location) ((LocationSet)1 << (location))
#define LOCATIONS_REGISTERS (LOCATION_BIT(LOC_PC) - 1)
#define LOCATIONS_FLAGS (LOCATION_BIT(LOC_TLS) - LOCATION_BIT(LOC_N))
#define LOCATIONS_CORE (LOCATIONS_REGISTERS | LOCATIONS_FLAGS | LOCATION_BIT(LOC_TLS))
#define LOCATIONS_FLOAT (LOCATION_BIT(LOC_TEMPORARY) - LOCATION_BIT(LOC_FPSCR))
#define LOCATIONS_WRITABLE (LOCATIONS_REGISTERS | LOCATIONS_FLAGS | LOCATIONS_FLOAT)
#define LOCATIONS_EVERYTHING (LOCATIONS_CORE | LOCATIONS_FLOAT)

static inline unsigned locations_count(LocationSet set)
{
    return (unsigned)(__builtin_popcountll((uint64_t)set) +
                      __builtin_popcountll((uint64_t)(set >> 64)));
}

/* Of a set that is not empty. */
static inline Location locations_first(LocationSet set)
{
    return (uint64_t)set ? __builtin_ctzll((uint64_t)set)
                         : 64 + __builtin_ctzll((uint64_t)(set >> 64));
}

typedef enum {
    OPERAND_CONSTANT,
    OPERAND_LOCATION,
    OPERAND_ADDRESS, /* derived from pc: a link-time address, which moves with the load bias */
} OperandKind;

typedef struct {
    OperandKind kind;
    uint32_t value;
} Operand;

typedef struct {
    Op op;           /* of OPF_COMPUTES, OP_LOAD (address) or OP_STORE (address, data) */
    uint16_t result; /* a Location; unused by a store */
    uint8_t bytes;   /* of an access: 1, 2 or 4; of a floating-point format: 4 or 8 */
    uint8_t number;  /* of a floating-point operator, as in ops.def */
    Operand in[MAX_OPERANDS];
} Transfer;

typedef struct {
    Transfer *items;
    unsigned count;
    /* The first guard_count transfers write only temporaries and compute guard. The others take
     * effect only if guard is 1, which it is as a constant when there is no condition. */
    unsigned guard_count;
    Operand guard;
    /* A temporary, or the constant 0. If it comes out as 1, the transfers are not known to be right
     * for these operands, and the CPU has to run the instruction. */
    Operand doubt;
    unsigned location_count;   /* one past the last temporary */
    LocationSet reads, writes; /* read before the list writes them; written if the guard holds */
} TransferList;

const char *location_name(Location location); /* of a location that is not a temporary */
void transfers_print(const TransferList *list, const char *indent, GString *out);
