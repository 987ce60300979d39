/* The grammar filter: narrows the search to what suits one program and its memory. */
#pragma once

#include "translator/heap/grammar.h"
#include "translator/heap/replay.h"

/* For a trace, on Linux or bare metal, with so much memory for the heap. */
HeapSetting filter_setting(const HeapTrace *trace, bool is_linux, Size memory_bytes);

/* Supplies the rules for sizes and pages, and checks that none is missing then. */
bool filter_grammar(Grammar *grammar, const Workload *workload, GError **error);
