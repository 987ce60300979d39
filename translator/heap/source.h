/* allocator.c: the layers of runtime/heap and one plan, as a file that stands alone. */
#pragma once

#include "runtime/heap/plan.h"
#include "translator/heap/library.h"

char *source_write(const HeapPlan *plan, const HeapLibrary *library, bool is_linux);
