/* WHERE: how a user names the code to translate.
 *
 *     0x8400, 8400        the innermost loop around an address, with or without its Thumb bit
 *     fir+0x38            the same, from a symbol
 *     fir.c:12            the innermost loops that hold code of a line
 *     fir                 a function's outermost loops, or its body if it has none
 *     function:0x8400     the same for the function around an address, which needs no symbol
 *
 * A line of objdump's output names its address or, if it heads a function, that function. */
#pragma once

#include "translator/analysis/code.h"

typedef struct {
    CodeAddress entry;    /* the loop's header, or the function's entry */
    const CodeLoop *loop; /* NULL for a whole function that has none */
    const CodeFunction *function;
    bool is_implied; /* one of the loops of a function that was named */
} Where;

/* Appends to `places` (Where) those that the text names and that are not there yet. */
bool where_resolve(Code *code, const char *text, GArray *places, GError **error);

/* Puts innermost loops in the place of those that a function's name implied, as the loop
 * accelerator needs them. */
void where_descend(GArray *places);

/* Appends the instructions (CodeAddress) of what the text names. Here a function means all of it,
 * and so does an address in none of its loops. */
bool where_resolve_code(Code *code, const char *text, GArray *addresses, GError **error);

/* The same as where_resolve for a file with one WHERE on each line and # comments. An error names
 * its line. */
bool where_resolve_file(Code *code, const char *path, GArray *places, GError **error);
