#include "translator/elf/suggest.h"

#include "common/array.h"
#include "common/spelling.h"

char *suggest_function(const Image *image, const char *typed)
{
    /* The suffix of a clone, as in fir.constprop.0, counts only if one was typed. */
    const char *suffix_mark = strchr(typed, '.') ? "" : ".";
    Guess guess = guess_begin(typed);
    FOR_EACH (ImageSymbol, symbol, image_symbols(image))
        if (symbol->kind != SYMBOL_OBJECT)
            guess_offer(&guess, symbol->name, strcspn(symbol->name, suffix_mark));
    return guess.nearest ? image_printable(guess.nearest) : NULL;
}
