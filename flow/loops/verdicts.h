/* Whether `translate` would take each loop of a program, found in about linear time. */
#pragma once

#include "flow/loops/loops.h"

/* Sets the refusal of each row (LoopRow) that has one. */
void verdicts_give(Code *code, const Platform *platform, GArray *rows);
