#pragma once

#include <stdbool.h>
#include <stdint.h>

/* The link-time address of an instruction, with bit 0 set for Thumb code, as `bx` takes it. */
typedef uint32_t CodeAddress;

static inline bool address_is_thumb(CodeAddress address)
{
    return address & 1;
}

static inline uint32_t address_of_bytes(CodeAddress address)
{
    return address & ~1U;
}
