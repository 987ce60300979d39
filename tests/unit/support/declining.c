#include "tests/unit/support/declining.h"

#include "common/array.h"

static void clear_offload(void *data)
{
    Offload *offload = data;
    g_array_unref(offload->exits);
    g_free(offload->dependence_test);
}

GArray *offloads_new(void)
{
    GArray *offloads = ARRAY_OF(Offload);
    g_array_set_clear_func(offloads, clear_offload);
    return offloads;
}

Offload *offloads_add(GArray *offloads, CodeAddress entry, const char *test)
{
    Offload offload = {.entry = entry,
                       .exits = ARRAY_OF(OffloadExit),
                       .dependence_test = g_strdup_printf(
                           "#include <stdint.h>\nstatic inline int "
                           "dependence_test_%x(uint32_t sp, uint32_t *edges) { %s }",
                           address_of_bytes(entry), test)};
    APPEND(offload.exits, OffloadExit, {entry, 0, 0});
    g_array_append_val(offloads, offload);
    return AT(offloads, Offload, offloads->len - 1);
}
