/* A grammar in BNF, and the mapping of grammatical evolution from a string of codons to a text.
 *
 *     <rule> ::= text <other-rule> | another choice     # a comment
 *              | a further choice, or an empty one
 *
 * The first rule is the start. */
#pragma once

#include "common/error.h"

#include <stdint.h>

typedef struct Grammar Grammar;

/* Errors name the text as `origin`. */
Grammar *grammar_parse(const char *text, const char *origin, GError **error);
void grammar_free(Grammar *grammar);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Grammar, grammar_free)

/* Adds a rule whose choices are numbers (uint32_t), unless the grammar has it or never uses it. */
void grammar_supply(Grammar *grammar, const char *name, const GArray *numbers);

/* Fails if a rule is used that there is not. */
bool grammar_check(const Grammar *grammar, GError **error);

char *grammar_print(const Grammar *grammar);

/* Expands the leftmost rule first. Each one with several choices takes the next codon, modulo their
 * number. NULL if the codons run out twice over. *used is how many were read. */
char *grammar_derive(const Grammar *grammar, const uint16_t *codons, unsigned count,
                     unsigned *used);
