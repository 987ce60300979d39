/* The controller's Verilog, in step with the fast model. It gets every access and every register
 * operation, and really holds the data, which comes to it only by its copier, its line fills and
 * stores. The run fails unless it gives the words of flat memory after the model's cycles. */
#pragma once

#include "sim/scratchpad/controller.h"

typedef struct Mirror Mirror;

Mirror *mirror_new(Scratchpad *scratchpad, const Design *design, GError **error);
void mirror_free(Mirror *mirror);

void mirror_word(Mirror *mirror, const ScratchpadWord *word);
void mirror_read(Mirror *mirror, uint32_t offset, uint32_t expected);
void mirror_write(Mirror *mirror, uint32_t offset, uint32_t value, uint32_t wait);

/* Waits for the last answer. */
void mirror_finish(Mirror *mirror);
