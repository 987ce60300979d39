#include "flow/run/interpreted.h"

#include "translator/ir/interpret.h"
#include "translator/ir/text.h"

typedef struct {
    Engine *engine;
    GPtrArray *graphs, *interpreters; /* by region */
    Interpreter *started;
} Interpreted;

static bool load(void *data, uint32_t address, unsigned bytes, uint32_t *value)
{
    return ports_load(((Interpreted *)data)->engine->ports, address, bytes, value);
}

static bool store(void *data, uint32_t address, unsigned bytes, uint32_t value)
{
    return ports_store(((Interpreted *)data)->engine->ports, address, bytes, value);
}

static uint32_t start_region(void *context, G_GNUC_UNUSED Ports *ports, unsigned region,
                             uint32_t sp, G_GNUC_UNUSED uint32_t edges)
{
    Interpreted *self = context;
    self->started = region < self->interpreters->len ? self->interpreters->pdata[region] : NULL;
    if (self->started)
        interpreter_start(self->started, sp);
    return 0;
}

/* As with a circuit, the core gets its turn in between: for interrupts, --max-cycles and Ctrl-C. */
static uint32_t wait_for_region(void *context)
{
    Interpreted *self = context;
    Engine *engine = self->engine;
    InterpreterState state = self->started ? INTERPRETER_RUNNING : INTERPRETER_FAULTED;
    unsigned count = 0;
    for (; state == INTERPRETER_RUNNING && count < ACCELERATOR_STATUS_WAIT; count++)
        state = interpreter_iterate(self->started);
    engine->cycle += count;
    engine->busy_cycles += count;
    engine->steps += count;
    if (state == INTERPRETER_RUNNING)
        return 0;
    if (state == INTERPRETER_FAULTED)
        return ACCELERATOR_STATUS_DONE | ACCELERATOR_STATUS_FAULT;
    if (state == INTERPRETER_STUCK)
        engine->failure = g_strdup("its graph has no single branch to take");
    /* The longest time that the status can report, so that the runtime never backs off. */
    return ACCELERATOR_STATUS_DONE |
           (interpreter_exit(self->started) & ACCELERATOR_STATUS_EXIT_MASK) |
           (uint32_t)ACCELERATOR_STATUS_MOST_CYCLES << ACCELERATOR_STATUS_CYCLES_SHIFT;
}

static void interpreted_free(void *data)
{
    Interpreted *self = data;
    g_ptr_array_unref(self->interpreters);
    g_ptr_array_unref(self->graphs);
    g_free(self);
}

static Graph *read_graph(const Bundle *bundle, const ManifestRegion *region, GError **error)
{
    g_autofree char *path = bundle_region_path(region->entry, "dataflow.txt");
    g_autofree char *text = bundle_get_text(bundle, path);
    if (!text) {
        fail(error, "the bundle has no %s; translate the program again", path);
        return NULL;
    }
    Graph *graph = graph_parse(text, error);
    if (!graph)
        g_prefix_error(error, "%s: ", path);
    return graph;
}

Engine *interpreted_engine_new(const Bundle *bundle, GError **error)
{
    if (manifest_is_veal(bundle->manifest)) {
        fail(error,
             "a bundle for the loop accelerator has no graphs to interpret; leave out --engine");
        return NULL;
    }
    Interpreted *self = g_new(Interpreted, 1);
    g_autoptr(Engine) engine =
        engine_function_new(bundle->manifest->identity, start_region, self, interpreted_free);
    engine_function_set_wait(engine, wait_for_region);
    *self = (Interpreted){engine, g_ptr_array_new_with_free_func((GDestroyNotify)graph_free),
                          g_ptr_array_new_with_free_func((GDestroyNotify)interpreter_free), NULL};
    FOR_EACH (ManifestRegion, region, bundle->manifest->regions) {
        Graph *graph = read_graph(bundle, region, error);
        if (!graph)
            return NULL;
        g_ptr_array_add(self->graphs, graph);
        g_ptr_array_add(self->interpreters,
                        interpreter_new(graph, (GraphMemory){load, store, self}));
    }
    return g_steal_pointer(&engine);
}
