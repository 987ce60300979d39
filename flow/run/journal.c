#include "flow/run/journal.h"

#include "common/array.h"

enum { LINE_BYTES = 64 };

/* A line of memory to which either side has stored. Bit n of a mask is byte n. */
typedef struct {
    uint32_t address;
    uint64_t by_machine, by_reference, differing;
    uint8_t before[LINE_BYTES], actual[LINE_BYTES]; /* valid where by_machine is set */
    uint8_t expected[LINE_BYTES];                   /* valid where by_reference is set */
} Line;

struct Journal {
    Machine *machine;
    GArray *lines;
    GHashTable *numbers; /* address / LINE_BYTES -> index in lines, plus one */
    JournalLeeway leeway;
    uint64_t difference_count;
};

Journal *journal_new(Machine *machine)
{
    Journal *journal = g_new0(Journal, 1);
    journal->machine = machine;
    journal->lines = ARRAY_OF(Line);
    journal->numbers = g_hash_table_new(NULL, NULL);
    return journal;
}

void journal_free(Journal *journal)
{
    g_array_unref(journal->lines);
    g_hash_table_unref(journal->numbers);
    g_free(journal);
}

void journal_reset(Journal *journal)
{
    g_array_set_size(journal->lines, 0);
    g_hash_table_remove_all(journal->numbers);
}

static Line *find_line(const Journal *journal, uint32_t address)
{
    void *number = g_hash_table_lookup(journal->numbers, GUINT_TO_POINTER(address / LINE_BYTES));
    return number ? AT(journal->lines, Line, GPOINTER_TO_UINT(number) - 1) : NULL;
}

static Line *need_line(Journal *journal, uint32_t address)
{
    Line *line = find_line(journal, address);
    if (line)
        return line;
    APPEND(journal->lines, Line, {.address = address - address % LINE_BYTES});
    g_hash_table_insert(journal->numbers, GUINT_TO_POINTER(address / LINE_BYTES),
                        GUINT_TO_POINTER(journal->lines->len));
    return AT(journal->lines, Line, journal->lines->len - 1);
}

static uint64_t bit_of(uint32_t address)
{
    return UINT64_C(1) << address % LINE_BYTES;
}

static bool begins_line(uint32_t address)
{
    return address % LINE_BYTES == 0;
}

void journal_note(Journal *journal, const MachineStore *store)
{
    Line *line = NULL;
    for (unsigned i = 0; i < store->bytes; i++) {
        uint32_t address = store->address + i;
        if (!line || begins_line(address))
            line = need_line(journal, address);
        if (!(line->by_machine & bit_of(address)))
            line->before[address % LINE_BYTES] = store->old_value >> 8 * i;
        line->actual[address % LINE_BYTES] = store->new_value >> 8 * i;
        line->by_machine |= bit_of(address);
    }
}

static bool within(ManifestRange range, uint32_t address)
{
    return address - range.start < range.end - range.start;
}

/* Whether the machine had no business storing to a byte that the reference left alone. */
static bool is_stray(const JournalLeeway *leeway, const Line *line, uint32_t address)
{
    unsigned offset = address % LINE_BYTES;
    if (within(leeway->slots, address) && line->actual[offset] == line->before[offset])
        return false;
    return !within(leeway->dead, address) && !within(leeway->scratch, address) &&
           !manifest_ranges_contain(leeway->runtime, address);
}

static void set_differing(Journal *journal, Line *line, uint32_t address, bool differs)
{
    if (differs == !!(line->differing & bit_of(address)))
        return;
    line->differing ^= bit_of(address);
    journal->difference_count += differs ? 1 : -1;
}

void journal_rewind(Journal *journal, const JournalLeeway *leeway)
{
    journal->leeway = *leeway;
    journal->difference_count = 0;
    FOR_EACH (Line, line, journal->lines) {
        line->by_reference = line->differing = 0;
        for (uint64_t rest = line->by_machine; rest; rest &= rest - 1) {
            uint32_t address = line->address + __builtin_ctzll(rest);
            set_differing(journal, line, address, is_stray(leeway, line, address));
        }
    }
}

bool journal_load(Journal *journal, uint32_t address, unsigned bytes, uint32_t *value)
{
    if (!machine_load(journal->machine, address, bytes, value))
        return false;
    const Line *line = NULL;
    for (unsigned i = 0; i < bytes; i++, address++) {
        if (i == 0 || begins_line(address))
            line = find_line(journal, address);
        if (!line || !((line->by_reference | line->by_machine) & bit_of(address)))
            continue;
        const uint8_t *seen = line->by_reference & bit_of(address) ? line->expected : line->before;
        *value = (*value & ~(0xffU << 8 * i)) | (uint32_t)seen[address % LINE_BYTES] << 8 * i;
    }
    return true;
}

bool journal_store(Journal *journal, uint32_t address, unsigned bytes, uint32_t value)
{
    uint32_t actual;
    if (!machine_load(journal->machine, address, bytes, &actual))
        return false;
    Line *line = need_line(journal, address);
    /* Where the machine has not stored, storing what is there tells whether one may. */
    if (!(line->by_machine & bit_of(address)) &&
        !machine_store(journal->machine, address, bytes, actual))
        return false;
    for (unsigned i = 0; i < bytes; i++, address++, value >>= 8, actual >>= 8) {
        if (begins_line(address))
            line = need_line(journal, address);
        line->expected[address % LINE_BYTES] = value;
        line->by_reference |= bit_of(address);
        set_differing(journal, line, address,
                      (uint8_t)value != (uint8_t)actual && !within(journal->leeway.dead, address));
    }
    return true;
}

uint64_t journal_difference_count(const Journal *journal)
{
    return journal->difference_count;
}

JournalDifference journal_lowest_difference(const Journal *journal)
{
    const Line *lowest = NULL;
    FOR_EACH (Line, line, journal->lines)
        if (line->differing && (!lowest || line->address < lowest->address))
            lowest = line;
    g_assert(lowest);

    unsigned offset = __builtin_ctzll(lowest->differing);
    uint32_t address = lowest->address + offset;
    uint32_t actual = 0;
    machine_load(journal->machine, address, 1, &actual);
    bool stored = lowest->by_reference & bit_of(address);
    return (JournalDifference){address, (stored ? lowest->expected : lowest->before)[offset],
                               actual, stored};
}
