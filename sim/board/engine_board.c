/* The registers are kept here, and the board hears of a run only at its doorbell. A run then takes
 * the cycles that the board counts, so the link's delays and repetitions leave no trace. */
#include "sim/board/engine_board.h"

#include "common/array.h"
#include "sim/board/link.h"

enum { LINE_WORDS = LINK_LINE_BYTES / 4 };

/* A loader that shares the serial port's chip takes the port away, and it returns a little later.
 */
enum { PORT_RETURN_POLLS = 50, PORT_POLL_MICROSECONDS = 100 * 1000 };

typedef struct {
    uint64_t doorbell, cycles, steps;
    uint32_t event;  /* that the board is waiting with */
    uint32_t status; /* 0 until the end */
    bool faulted;
} BoardRun;

typedef struct {
    Engine *engine;
    const Manifest *manifest;
    BoardLinkOptions options;
    Link *link;
    uint32_t cycles, steps; /* the board's counters, as last read */
    uint32_t switches[ACCELERATOR_MAX_REGIONS], wanted[ACCELERATOR_MAX_REGIONS]; /* by region */
    BoardRun run;
} Remote;

static unsigned edge_count(const Remote *self, unsigned region)
{
    return AT(self->manifest->regions, ManifestRegion, region)->edges->len;
}

static uint32_t all_edges(const Remote *self, unsigned region)
{
    return (uint32_t)((UINT64_C(1) << edge_count(self, region)) - 1);
}

static bool read_switches(Remote *self, GError **error)
{
    uint32_t word = 0;
    unsigned number = 0;
    for (unsigned region = 0; region < self->manifest->regions->len; region++) {
        self->switches[region] = 0;
        for (unsigned edge = 0; edge < edge_count(self, region); edge++, number++) {
            if (number % 32 == 0) {
                link_read(self->link, LINK_SWITCHES + number / 8, &word);
                if (!link_commit(self->link, error))
                    return false;
            }
            self->switches[region] |= (word >> number % 32 & 1) << edge;
        }
    }
    return true;
}

static bool start_session(Remote *self, GError **error)
{
    self->link = link_open(self->options.port, self->options.baud, error);
    if (!self->link)
        return false;
    self->cycles = self->steps = 0;
    uint32_t version = 0, identity = 0;
    link_read(self->link, LINK_VERSION, &version);
    link_read(self->link, ACCELERATOR_CLAIM, &identity);
    link_write(self->link, ACCELERATOR_RELEASE, 0);
    if (!link_commit(self->link, error))
        return false;
    if (version != LINK_THIS_VERSION)
        return fail(error,
                    "%s: the board's design is from another version of binhls; run "
                    "`binhls synth --board` and `binhls program` again",
                    self->options.port);
    if (identity != self->manifest->identity)
        return fail(error,
                    "%s: the board holds the circuits of another bundle; load this one's with "
                    "`binhls program`",
                    self->options.port);
    return read_switches(self, error);
}

/* A load can fail without a word, so only what the board reads back counts. */
static bool set_switches(Remote *self, unsigned region, uint32_t edges, GError **error)
{
    self->wanted[region] = edges & all_edges(self, region);
    if (self->switches[region] == self->wanted[region])
        return true;
    g_clear_pointer(&self->link, link_free);
    if (!self->options.load_switches(self->options.data, self->wanted, error))
        return false;
    for (unsigned poll = 0; poll < PORT_RETURN_POLLS; poll++)
        if (!g_file_test(self->options.port, G_FILE_TEST_EXISTS))
            g_usleep(PORT_POLL_MICROSECONDS);
    if (!start_session(self, error))
        return false;
    return self->switches[region] == self->wanted[region] ||
           fail(error,
                "the partial bitstream was sent, but the board's switches are 0x%x and not 0x%x; "
                "check the loader's cable, or use --reconfigure register",
                self->switches[region], self->wanted[region]);
}

/* Sends the commands gathered so far, and learns what the board needs next. */
static bool poll_board(Remote *self, GError **error)
{
    uint32_t cycles = 0, steps = 0;
    link_read(self->link, LINK_EVENT, &self->run.event);
    link_read(self->link, LINK_CYCLES, &cycles);
    link_read(self->link, LINK_STEPS, &steps);
    if (!link_commit(self->link, error))
        return false;
    self->run.cycles += cycles - self->cycles;
    self->run.steps += steps - self->steps;
    self->cycles = cycles;
    self->steps = steps;
    return true;
}

static bool ring(Remote *self, unsigned region, uint32_t sp, uint32_t edges, GError **error)
{
    if (region >= self->manifest->regions->len)
        return fail(error, "the program started region %u, which the bundle does not have", region);
    if (self->options.load_switches && !set_switches(self, region, edges, error))
        return false;
    uint32_t identity = 0;
    self->run = (BoardRun){.doorbell = self->engine->cycle};
    link_read(self->link, ACCELERATOR_CLAIM, &identity);
    link_write(self->link, ACCELERATOR_EDGES + 4 * region, self->options.load_switches ? 0 : edges);
    link_write(self->link, ACCELERATOR_START + 4 * region, sp);
    return poll_board(self, error) &&
           (identity == self->manifest->identity || fail(error, "the board refused its claim"));
}

/* Rights change only from page to page, so a line's first word speaks for all of it. */
static bool fetch_line(Remote *self, uint32_t line, GError **error)
{
    Ports *ports = self->engine->ports;
    uint32_t rights = ports_may_store(ports, line, 4) ? LINK_DONE_WRITABLE : 0;
    for (unsigned i = 0; i < LINE_WORDS; i++) {
        uint32_t word = 0;
        if (ports_load(ports, line + 4 * i, 4, &word))
            rights |= LINK_DONE_READABLE;
        if (rights)
            link_write(self->link, LINK_BEAT, word);
    }
    link_write(self->link, LINK_DONE, rights);
    return poll_board(self, error);
}

static bool evict_line(Remote *self, uint32_t line, GError **error)
{
    uint32_t dirty[LINE_WORDS], words[LINE_WORDS];
    for (unsigned i = 0; i < LINE_WORDS; i++) {
        link_read(self->link, LINK_DIRTY, &dirty[i]);
        link_read(self->link, LINK_BEAT, &words[i]);
    }
    link_write(self->link, LINK_DONE, 0);
    if (!poll_board(self, error))
        return false;
    for (unsigned byte = 0; byte < LINK_LINE_BYTES; byte++)
        if (dirty[byte / 4] >> byte % 4 & 1 &&
            !ports_store(self->engine->ports, line + byte, 1, words[byte / 4] >> byte % 4 * 8))
            self->run.faulted = true;
    return true;
}

static bool read_status(Remote *self, GError **error)
{
    link_read(self->link, ACCELERATOR_STATUS, &self->run.status);
    return link_commit(self->link, error) &&
           (self->run.status != 0 || fail(error, "the board is idle, but has no status"));
}

static bool serve_event(Remote *self, GError **error)
{
    uint32_t event = self->run.event;
    uint32_t line = event & -(uint32_t)LINK_LINE_BYTES;
    if (event & LINK_EVENT_FETCH)
        return fetch_line(self, line, error);
    if (event & LINK_EVENT_EVICT)
        return evict_line(self, line, error);
    return event & LINK_EVENT_SETTLED ? read_status(self, error) : poll_board(self, error);
}

static uint32_t stop(Remote *self, const GError *error)
{
    self->engine->failure = g_strdup(error->message);
    return 0;
}

static uint32_t start_region(void *context, G_GNUC_UNUSED Ports *ports, unsigned region,
                             uint32_t sp, uint32_t edges)
{
    g_autoptr(GError) error = NULL;
    return ring(context, region, sp, edges, &error) ? 0 : stop(context, error);
}

/* The board runs only as far ahead as it takes to know what this read of the status would see, so
 * interrupts, Ctrl-C and the cycle limit still get their turn. */
static uint32_t wait_for_region(void *context)
{
    Remote *self = context;
    Engine *engine = self->engine;
    const BoardRun *run = &self->run;
    uint64_t last_cycle = engine->cycle + ACCELERATOR_STATUS_WAIT - 1;
    g_autoptr(GError) error = NULL;
    while (!run->status && run->doorbell + run->cycles <= last_cycle)
        if (!serve_event(self, &error))
            return stop(self, error);

    uint64_t end = run->doorbell + run->cycles;
    engine->cycle = CLAMP(end, engine->cycle, last_cycle);
    if (end > last_cycle)
        return 0;
    engine->busy_cycles += run->cycles;
    engine->steps += run->steps;
    return run->status | (run->faulted ? ACCELERATOR_STATUS_FAULT : 0);
}

static void remote_free(void *context)
{
    Remote *self = context;
    link_free(self->link);
    if (self->options.free_data)
        self->options.free_data(self->options.data);
    g_free(self);
}

Engine *engine_board_new(const Manifest *manifest, const BoardLinkOptions *options, GError **error)
{
    Remote *self = g_new(Remote, 1);
    g_autoptr(Engine) engine =
        engine_function_new(manifest->identity, start_region, self, remote_free);
    engine_function_set_wait(engine, wait_for_region);
    *self = (Remote){.engine = engine, .manifest = manifest, .options = *options};
    if (!start_session(self, error))
        return NULL;
    memcpy(self->wanted, self->switches, sizeof self->wanted);
    return g_steal_pointer(&engine);
}
