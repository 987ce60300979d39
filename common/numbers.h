/* Numbers as a message shows them. Each text lasts until the end of the enclosing block. */
#pragma once

#include <stdint.h>

enum { NUMBER_TEXT_BYTES = 64 };

/* "1,234,567" */
#define GROUPED(number) number_grouped(number, (char[NUMBER_TEXT_BYTES]){0})

/* "1 multiplier", "1,234 multipliers" */
#define COUNTED(number, noun) number_counted(number, noun, (char[NUMBER_TEXT_BYTES]){0})

const char *number_grouped(uint64_t number, char buffer[NUMBER_TEXT_BYTES]);
const char *number_counted(uint64_t number, const char *noun, char buffer[NUMBER_TEXT_BYTES]);
