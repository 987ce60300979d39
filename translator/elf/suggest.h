/* Help with a mistyped symbol. */
#pragma once

#include "translator/elf/image.h"

/* The printable name of the function or label that comes closest, or NULL if none is close. */
char *suggest_function(const Image *image, const char *typed);
