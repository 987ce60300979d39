/* Capstone, for what it does reliably: an instruction's text, and whether there is one at all.
 * Its operand details are wrong in too many forms to lift from, so those come from the bits. */
#pragma once

#include "translator/arm/instruction.h"

typedef struct Disassembler Disassembler;

Disassembler *disassembler_new(void);
void disassembler_free(Disassembler *disassembler);

/* From the address, encoding, size and condition. NULL if no profile of ARM has the encoding. */
char *disassembler_text(Disassembler *disassembler, const Instruction *instruction);
