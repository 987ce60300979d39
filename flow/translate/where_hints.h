/* The next step for a user whose WHERE names nothing of use. Each hint is the end of a sentence. */
#pragma once

#include "translator/analysis/code.h"

char *where_hint_nearest_loops(const Code *code, uint32_t address);
char *where_hint_symbol(const Image *image, const char *name);
char *where_hint_variants(const Image *image, const ImageSymbol *ifunc);
