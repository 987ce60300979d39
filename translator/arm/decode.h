/* Bytes in, a lifted Instruction out. The semantics are those of ARMv7. */
#pragma once

#include "translator/arm/instruction.h"

typedef struct Decoder Decoder;

Decoder *decoder_new(void);
void decoder_free(Decoder *decoder);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Decoder, decoder_free)

/* Never fails: too few bytes, or bytes that are no instruction, give a FLOW_TRAP. */
Instruction *decoder_decode(Decoder *decoder, const uint8_t *bytes, size_t available,
                            CodeAddress address, ItState it_state);
void instruction_free(Instruction *instruction);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Instruction, instruction_free)

/* The same without the text, which is most of the cost. The result lasts until the next call. */
const Instruction *decoder_peek(Decoder *decoder, const uint8_t *bytes, size_t available,
                                CodeAddress address, ItState it_state);
