/* Tells code from data where the file does not. */
#pragma once

#include "translator/analysis/discovery/map.h"

/* Whether a function could start here, in keeping with all that the map already holds. */
bool plausible_entry(const Code *code, CodeAddress address);

/* Whether the instruction here saves lr on the stack. */
bool plausible_prologue(const Code *code, CodeAddress address);
