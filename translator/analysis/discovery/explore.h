/* Follows control flow from entries, and records in the map what it finds. */
#pragma once

#include "translator/analysis/discovery/map.h"

typedef struct Explorer Explorer;

Explorer *explorer_new(Code *code);
void explorer_free(Explorer *explorer);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Explorer, explorer_free)

void explorer_add_entry(Explorer *explorer, CodeAddress address, EntryKind kind);

/* Explores all that the entries so far can reach. */
void explorer_run(Explorer *explorer);
