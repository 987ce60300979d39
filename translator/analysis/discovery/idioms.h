/* Calls and jumps that are not what they seem. */
#pragma once

#include "translator/analysis/discovery/map.h"

/* What a decoded instruction is used for, given its neighbours and its target. */
Flow idiom_flow(Code *code, const Cell *cell);

/* A routine like __gnu_thumb1_case_uqi, which finds a jump table at its return address. */
bool idiom_is_switch_helper(Code *code, CodeAddress callee);

/* Known by name, where the code is elsewhere or seems to return. */
bool idiom_never_returns(Code *code, CodeAddress callee);
