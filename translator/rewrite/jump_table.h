/* Jumps through a table that lies right behind them, in the forms that compilers emit. */
#pragma once

#include "translator/analysis/code.h"

typedef enum {
    TABLE_DIRECT,   /* one instruction, which changes no register */
    TABLE_ABSOLUTE, /* adr base, table; ldr pc, [base, index, lsl #2] */
    TABLE_RELATIVE, /* adr base, table; ldr offset, [base, index, lsl #2]; add base, offset; bx base
                     */
} JumpTableForm;

typedef struct {
    JumpTableForm form;
    Location index, base, offset;
    uint32_t address;
    GArray *targets; /* CodeAddress, by index; the last few may be beyond the program's reach */
} JumpTable;

/* NULL unless such a jump begins with this instruction. */
JumpTable *jump_table_read(Code *code, const Instruction *first);
void jump_table_free(JumpTable *table);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(JumpTable, jump_table_free)
