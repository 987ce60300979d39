/* Shares the instructions that exploration has found out among functions. */
#pragma once

#include "translator/analysis/discovery/map.h"

/* Fills in code->functions and code->owners, and each instruction's owner and node. */
void functions_build(Code *code);
void functions_free(Code *code);
