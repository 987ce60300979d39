/* Clocks a compiled design, with the ports' model on its memory pins. */
#include "sim/accelerator/compile.h"
#include "sim/accelerator/engine.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

/* The first clock edge only takes the reset into bench.sv's register. */
enum { RESET_CYCLES = 2 };

/* A circuit that is back in an earlier state, and has not heard from memory since, will go round
 * for ever. Brent's method finds that out: keep the state of poll 1, 2, 4, 8 and so on, and compare
 * each poll's with it. A long computation never looks like that, so there is no time limit. */
typedef struct {
    uint64_t polls; /* since memory was last in use */
    void *state;
} Watchdog;

typedef struct {
    Engine engine;
    const Bridge *bridge;
    Model *model;
    Pins pins;
    int pending; /* accesses that memory has not answered */
    Watchdog watchdog;
} VerilatorEngine;

static bool stop(Engine *engine, const char *why)
{
    /* Verilator opens with the time and a severity. */
    const char *severity = strstr(why, "%Error: ");
    engine->failure = g_strchomp(g_strdup(severity ? severity + strlen("%Error: ") : why));
    return false;
}

static bool run_cycle(VerilatorEngine *self)
{
    Engine *engine = &self->engine;
    Pins *pins = &self->pins;
    ports_answer(engine->ports, engine->cycle, pins);
    const char *failure = self->bridge->cycle(self->model, RESET_CYCLES + engine->cycle, pins);
    if (!failure && pins->out.request)
        failure = ports_accept(engine->ports, engine->cycle, pins);
    if (failure)
        return stop(engine, failure);

    self->pending += __builtin_popcount(pins->out.request);
    self->pending -= __builtin_popcount(pins->in.response_valid);
    if (self->pending > 0)
        self->watchdog.polls = 0;
    engine->cycle++;
    engine->busy_cycles += pins->out.busy;
    engine->steps += pins->out.step;
    memcpy(engine->charged, pins->charged, sizeof engine->charged);
    return true;
}

static bool is_stuck(VerilatorEngine *self)
{
    Watchdog *watchdog = &self->watchdog;
    size_t size = 0;
    const void *state = self->bridge->state(self->model, &size);
    if (watchdog->polls > 1 && memcmp(watchdog->state, state, size) == 0)
        return true;
    watchdog->polls++;
    if (watchdog->polls > 1 && (watchdog->polls & (watchdog->polls - 1)) == 0) {
        g_free(watchdog->state);
        watchdog->state = g_memdup2(state, size);
    }
    return false;
}

static bool access_register(Engine *engine, bool write, uint32_t offset, uint32_t *value)
{
    VerilatorEngine *self = (VerilatorEngine *)engine;
    Pins *pins = &self->pins;
    pins->in.bus_valid = true;
    pins->in.bus_write = write;
    pins->in.bus_address = offset % ACCELERATOR_WINDOW_BYTES;
    pins->in.bus_data = write ? *value : 0;
    unsigned waited = 0;
    do {
        if (waited++ == ACCELERATOR_STATUS_WAIT)
            return stop(engine, "it is stuck: a register does not answer");
        if (!run_cycle(self))
            return false;
    } while (!pins->out.bus_ready);
    pins->in.bus_valid = false;
    if (!write)
        *value = pins->out.bus_data;

    if (!pins->out.busy)
        self->watchdog.polls = 0;
    else if (!write && offset == ACCELERATOR_STATUS && is_stuck(self))
        return stop(engine, "it is stuck: its state repeats, so it can never reach an exit");
    return true;
}

static bool run_until(Engine *engine, uint64_t cycle)
{
    VerilatorEngine *self = (VerilatorEngine *)engine;
    while (engine->cycle < cycle && self->pins.out.busy)
        if (!run_cycle(self))
            return false;
    engine->cycle = MAX(engine->cycle, cycle);
    return true;
}

static void free_engine(Engine *engine)
{
    VerilatorEngine *self = (VerilatorEngine *)engine;
    self->bridge->close(self->model);
    g_free(self->watchdog.state);
    g_free(engine->failure);
    g_free(self);
}

/* Verilator would say nothing if it could not open the file. */
static bool check_writable(const char *path, GError **error)
{
    int file = open(path, O_WRONLY | O_CREAT | O_CLOEXEC, 0666);
    if (file < 0)
        return fail(error, "cannot write the wave to %s: %s", path, g_strerror(errno));
    close(file);
    return true;
}

Engine *engine_verilator_new(const Design *design, const VerilatorOptions *options, GError **error)
{
    const Bridge *bridge = compile_and_load(design, options->wave != NULL, error);
    if (!bridge || (options->wave && !check_writable(options->wave, error)))
        return NULL;

    VerilatorEngine *self = g_new0(VerilatorEngine, 1);
    self->engine = (Engine){.access = access_register, .run_until = run_until, .free = free_engine};
    self->bridge = bridge;
    self->model = bridge->open(options->wave, options->state_seed);
    for (unsigned cycle = 0; cycle < RESET_CYCLES; cycle++) {
        const char *failure = bridge->cycle(self->model, cycle, &(Pins){.in.reset = true});
        if (failure) {
            fail(error, "the circuit failed during its reset: %s", failure);
            free_engine(&self->engine);
            return NULL;
        }
    }
    return &self->engine;
}
