/* Where in a stretch of code control may land other than by falling through. A patch that covered
 * such a place would be entered in its middle, so unlike code discovery this errs towards yes. */
#pragma once

#include "translator/analysis/code.h"

typedef struct Landings Landings;

/* Of the bytes within `radius` of an instruction. */
Landings *landings_around(Code *code, CodeAddress center, uint32_t radius);
void landings_free(Landings *landings);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Landings, landings_free)

bool landings_has(const Landings *landings, CodeAddress address); /* true outside the stretch */
bool landings_is_literal(const Landings *landings, CodeAddress address);

/* CodeFunction: those with code in the stretch. */
const GPtrArray *landings_functions(const Landings *landings);
