#include "flow/interpreted.h"

#include "translator/ir/interpret.h"
#include "translator/ir/text.h"

/* Nothing can interrupt an engine that takes no time, so an endless loop needs a limit of its own.
 */
#define MAX_ITERATIONS (1U << 28)

typedef struct {
    Engine *engine;
    const Manifest *manifest;
    GPtrArray *graphs, *interpreters; /* by region */
} Interpreted;

static bool load(void *data, uint32_t address, unsigned bytes, uint32_t *value)
{
    return ports_load(((Interpreted *)data)->engine->ports, address, bytes, value);
}

static bool store(void *data, uint32_t address, unsigned bytes, uint32_t value)
{
    return ports_store(((Interpreted *)data)->engine->ports, address, bytes, value);
}

static uint32_t run_region(void *context, G_GNUC_UNUSED Ports *ports, unsigned region, uint32_t sp,
                           G_GNUC_UNUSED uint32_t edges)
{
    Interpreted *self = context;
    if (region >= self->interpreters->len)
        return ACCELERATOR_STATUS_FAULT;
    Interpreter *interpreter = self->interpreters->pdata[region];
    InterpreterState state = INTERPRETER_RUNNING;
    interpreter_start(interpreter, sp);
    for (uint32_t count = 0; state == INTERPRETER_RUNNING && count < MAX_ITERATIONS; count++)
        state = interpreter_iterate(interpreter);
    if (state == INTERPRETER_FAULTED)
        return ACCELERATOR_STATUS_FAULT;
    if (state != INTERPRETER_FINISHED)
        self->engine->failure = g_strdup_printf(
            "the graph of region 0x%x %s",
            address_of_bytes(AT(self->manifest->regions, ManifestRegion, region)->entry),
            state == INTERPRETER_STUCK ? "has no single branch to take" : "does not end");
    /* The longest time that the status can report, so that the runtime never backs off. */
    return (interpreter_exit(interpreter) & ACCELERATOR_STATUS_EXIT_MASK) |
           UINT32_MAX << ACCELERATOR_STATUS_CYCLES_SHIFT;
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
    GBytes *bytes = bundle_get(bundle, path);
    if (!bytes) {
        fail(error, "the bundle has no %s; translate the program again", path);
        return NULL;
    }
    g_autofree char *text = g_strndup(g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes));
    Graph *graph = graph_parse(text ? text : "", error);
    if (!graph)
        g_prefix_error(error, "%s: ", path);
    return graph;
}

Engine *interpreted_engine_new(const Bundle *bundle, GError **error)
{
    Interpreted *self = g_new(Interpreted, 1);
    g_autoptr(Engine) engine =
        engine_function_new(bundle->manifest->identity, run_region, self, interpreted_free);
    *self = (Interpreted){engine, bundle->manifest,
                          g_ptr_array_new_with_free_func((GDestroyNotify)graph_free),
                          g_ptr_array_new_with_free_func((GDestroyNotify)interpreter_free)};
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
