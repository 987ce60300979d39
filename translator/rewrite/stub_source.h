/* The C function of a stub: `void offload_8400(uint32_t block, uint32_t status)`. The first
 * argument is the context block. The second is given only behind a shortcut, which has the claim by
 * then: it is the region's status, or NOT_STARTED. */
#pragma once

#include "translator/rewrite/stub.h"

void stub_write_source(const Stub *stub, GString *source);

/* What a remembered test last passed with: sp, which is never 0, then the words that it read, and
 * then the slack words that it wrote. */
unsigned stub_memory_bytes(const Offload *offload);
