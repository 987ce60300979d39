/* The registers of rtl/shell/shell_control.sv, with functions in the place of the regions. */
#include "runtime/accelerator.h"
#include "sim/accelerator/engine.h"

typedef struct {
    Engine engine;
    uint32_t identity;
    RegionFunction *run;
    RegionWait *wait;
    void *context;
    GDestroyNotify free_context;
    enum { FREE, CLAIMED, STARTED } state;
    uint32_t status;
    uint32_t edges[ACCELERATOR_MAX_REGIONS];
} FunctionEngine;

static uint32_t read_register(FunctionEngine *self, uint32_t offset)
{
    if (offset == ACCELERATOR_CLAIM && self->state == FREE) {
        self->state = CLAIMED;
        return self->identity;
    }
    if (offset == ACCELERATOR_STATUS && self->state == STARTED) {
        uint32_t status = self->wait ? self->wait(self->context) : self->status;
        if (status != 0)
            self->state = FREE;
        return status;
    }
    return 0;
}

static void write_register(FunctionEngine *self, uint32_t offset, uint32_t value)
{
    unsigned region = 0;
    if (self->state != CLAIMED)
        return;
    if (offset == ACCELERATOR_RELEASE) {
        self->state = FREE;
    } else if (engine_register_of_region(offset, ACCELERATOR_EDGES, &region)) {
        self->edges[region] = value;
    } else if (engine_register_of_region(offset, ACCELERATOR_START, &region)) {
        self->status = ACCELERATOR_STATUS_DONE | self->run(self->context, self->engine.ports,
                                                           region, value, self->edges[region]);
        self->state = STARTED;
    }
}

static bool access_register(Engine *engine, bool write, uint32_t offset, uint32_t *value)
{
    if (write)
        write_register((FunctionEngine *)engine, offset, *value);
    else
        *value = read_register((FunctionEngine *)engine, offset);
    engine->cycle++;
    return !engine->failure;
}

static bool run_until(Engine *engine, uint64_t cycle)
{
    engine->cycle = MAX(engine->cycle, cycle);
    return true;
}

static void free_engine(Engine *engine)
{
    FunctionEngine *self = (FunctionEngine *)engine;
    if (self->free_context)
        self->free_context(self->context);
    g_free(engine->failure);
    g_free(engine);
}

Engine *engine_function_new(uint32_t identity, RegionFunction *run, void *context,
                            GDestroyNotify free_context)
{
    FunctionEngine *self = g_new0(FunctionEngine, 1);
    self->engine = (Engine){.access = access_register, .run_until = run_until, .free = free_engine};
    self->identity = identity;
    self->run = run;
    self->context = context;
    self->free_context = free_context;
    for (unsigned region = 0; region < ACCELERATOR_MAX_REGIONS; region++)
        self->edges[region] = UINT32_MAX;
    return &self->engine;
}

void engine_function_set_wait(Engine *engine, RegionWait *wait)
{
    ((FunctionEngine *)engine)->wait = wait;
}
