/* The steps that change a program, and what a bundle keeps of each. They always apply in this
 * order, each to the ELF file that the one before it wrote.
 *
 *     steps/NAME.plan    the step's command line, from which it can be done again
 *     steps/NAME.elf     the program and the manifest as the step left them, if another follows
 *     steps/NAME.json
 */
#pragma once

#include "common/bundle.h"

typedef enum { STEP_HEAP, STEP_TRANSLATE, STEP_SPM, STEP_COUNT } ChainStep;

const char *step_name(ChainStep step); /* its command */

bool steps_include(const Bundle *bundle, ChainStep step);

/* A new bundle for the next step to fill: a copy of `earlier`, whose program is set aside. */
Bundle *steps_extend(const Bundle *earlier);

/* Sets *earlier to a new bundle as it was before `step`, or to NULL if no step came before. */
bool steps_rewind(const Bundle *bundle, ChainStep step, Bundle **earlier, GError **error);

/* The ELF file that one of the bundle's steps read. Borrowed. */
GBytes *steps_input(const Bundle *bundle, ChainStep step);

/* A plan is a list of words: options, and perhaps "--" and the program's arguments. */
void steps_set_plan(Bundle *bundle, ChainStep step, char *const *words);
char **steps_plan(const Bundle *bundle, ChainStep step, GError **error);
