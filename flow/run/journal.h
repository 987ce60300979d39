/* Two histories of memory from one moment on: what the machine really stored, and what the
 * reference core stores when it later runs from that same moment. The journal keeps count of the
 * bytes on which they disagree, so comparing them costs nothing. */
#pragma once

#include "common/manifest.h"
#include "sim/machine.h"

typedef struct Journal Journal;

/* Run-time addresses at which the histories may differ. */
typedef struct {
    ManifestRange dead;    /* stack that nothing will read: anything goes */
    ManifestRange scratch; /* stack that the machine alone may use */
    const GArray *runtime; /* ManifestRange: likewise */
    ManifestRange slots;   /* the machine alone may store here, but only the value that was there */
} JournalLeeway;

typedef struct {
    uint32_t address;
    uint8_t expected, actual;
    bool stored_by_reference;
} JournalDifference;

Journal *journal_new(Machine *machine);
void journal_free(Journal *journal);

/* Makes now the moment. */
void journal_reset(Journal *journal);
void journal_note(Journal *journal, const MachineStore *store);

/* Starts the reference's history, or starts it again. The machine stands still from here on. */
void journal_rewind(Journal *journal, const JournalLeeway *leeway);
bool journal_load(Journal *journal, uint32_t address, unsigned bytes, uint32_t *value);
bool journal_store(Journal *journal, uint32_t address, unsigned bytes, uint32_t value);

uint64_t journal_difference_count(const Journal *journal);
JournalDifference journal_lowest_difference(const Journal *journal); /* there must be one */
