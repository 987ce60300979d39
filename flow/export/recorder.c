/* The recorder stands between the inner engine and both the core and memory. */
#include "flow/export/recorder.h"

#include "common/array.h"

enum { MOST_RUNS_OF_A_REGION = 4 };

typedef struct {
    uint32_t address, before, after, stored_lanes;
} Word;

typedef struct {
    Engine engine;
    Engine *inner;
    Offloads *offloads;
    uint32_t edges[ACCELERATOR_MAX_REGIONS];
    GHashTable *kinds; /* of the runs that were kept, as text */

    /* The run under way. */
    unsigned region;
    uint32_t sp;
    GTree *words; /* address -> Word, or NULL if it is not being recorded */
} Recorder;

static int compare_addresses(const void *a, const void *b, G_GNUC_UNUSED void *data)
{
    return COMPARE(a, b);
}

/* NULL outside memory. */
static Word *word_of(Recorder *self, uint32_t byte)
{
    Word fresh = {.address = byte & ~3U};
    Word *word = g_tree_lookup(self->words, GUINT_TO_POINTER(fresh.address));
    if (word || !ports_load(self->engine.ports, fresh.address, 4, &fresh.before))
        return word;
    fresh.after = fresh.before;
    word = g_memdup2(&fresh, sizeof fresh);
    g_tree_insert(self->words, GUINT_TO_POINTER(fresh.address), word);
    return word;
}

static bool load(void *data, uint32_t address, unsigned bytes, uint32_t *value)
{
    Recorder *self = data;
    for (unsigned i = 0; self->words && i < bytes; i++)
        word_of(self, address + i);
    return ports_load(self->engine.ports, address, bytes, value);
}

static bool store(void *data, uint32_t address, unsigned bytes, uint32_t value)
{
    Recorder *self = data;
    for (unsigned i = 0; self->words && i < bytes; i++) {
        Word *word = word_of(self, address + i);
        unsigned lane = (address + i) % 4;
        if (!word)
            continue;
        word->after = (word->after & ~(0xffU << 8 * lane)) | (value >> 8 * i & 0xff) << 8 * lane;
        word->stored_lanes |= 1U << lane;
    }
    return ports_store(self->engine.ports, address, bytes, value);
}

/* What a run does, and in how many steps, does not depend on how long memory takes. */
static uint32_t always_hit(G_GNUC_UNUSED void *data, G_GNUC_UNUSED uint32_t address,
                           G_GNUC_UNUSED unsigned bytes, G_GNUC_UNUSED bool write)
{
    return 0;
}

static void keep_run(Recorder *self, uint32_t status)
{
    uint32_t edges = self->edges[self->region];
    char *kind =
        g_strdup_printf("%u %x %u", self->region, edges, status & ACCELERATOR_STATUS_EXIT_MASK);
    if (!g_hash_table_add(self->kinds, kind))
        return;
    GString *text = self->offloads->text;
    for (GTreeNode *node = g_tree_node_first(self->words); node; node = g_tree_node_next(node)) {
        const Word *word = g_tree_node_value(node);
        g_string_append_printf(text, "word %08x %08x %08x %x\n", word->address, word->before,
                               word->after, word->stored_lanes);
    }
    g_string_append_printf(text, "run %x %08x %08x %08x\n", self->region, edges, self->sp, status);
    self->offloads->runs[self->region]++;
}

static void note_write(Recorder *self, uint32_t offset, uint32_t value)
{
    unsigned region = 0;
    if (engine_register_of_region(offset, ACCELERATOR_EDGES, &region))
        self->edges[region] = value;
    if (engine_register_of_region(offset, ACCELERATOR_START, &region) && !self->words &&
        self->offloads->runs[region] < MOST_RUNS_OF_A_REGION) {
        self->region = region;
        self->sp = value;
        self->words = g_tree_new_full(compare_addresses, NULL, NULL, g_free);
    }
}

/* How far a run gets before a fault does depend on time, so those are left out. */
static void note_final_status(Recorder *self, uint32_t status)
{
    if (self->words && !(status & ACCELERATOR_STATUS_FAULT))
        keep_run(self, status);
    g_clear_pointer(&self->words, g_tree_unref);
}

static bool mirror(Recorder *self, bool succeeded)
{
    self->engine.cycle = self->inner->cycle;
    self->engine.busy_cycles = self->inner->busy_cycles;
    self->engine.steps = self->inner->steps;
    self->engine.failure = self->inner->failure;
    return succeeded;
}

static bool access_register(Engine *engine, bool write, uint32_t offset, uint32_t *value)
{
    Recorder *self = (Recorder *)engine;
    if (write)
        note_write(self, offset, *value);
    bool succeeded = self->inner->access(self->inner, write, offset, value);
    if (succeeded && !write && offset == ACCELERATOR_STATUS && *value != 0)
        note_final_status(self, *value);
    return mirror(self, succeeded);
}

static bool run_until(Engine *engine, uint64_t cycle)
{
    Recorder *self = (Recorder *)engine;
    return mirror(self, self->inner->run_until(self->inner, cycle));
}

static void free_engine(Engine *engine)
{
    Recorder *self = (Recorder *)engine;
    ports_free(self->inner->ports);
    engine_free(self->inner);
    g_hash_table_unref(self->kinds);
    g_clear_pointer(&self->words, g_tree_unref);
    g_free(self);
}

Engine *recorder_new(Engine *inner, const Platform *platform, Offloads *offloads)
{
    Recorder *self = g_new0(Recorder, 1);
    self->engine = (Engine){.access = access_register, .run_until = run_until, .free = free_engine};
    self->inner = inner;
    self->offloads = offloads;
    self->kinds = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    memset(self->edges, 0xff, sizeof self->edges);
    inner->ports = ports_new(&(PortMemory){load, store, always_hit, self, NULL}, platform, 0);
    return &self->engine;
}
