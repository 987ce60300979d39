/* A region list, which names code in the working directory's program.elf. */
#include "common/array.h"
#include "flow/translate/where.h"
#include "tests/fuzz/readers/target.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static Code *code;
    if (!code) {
        Image *image = image_open("program.elf", NULL);
        g_assert(image);
        code = code_discover(image, NULL);
    }

    const char *path = target_file(data, size);
    g_autoptr(GArray) places = ARRAY_OF(Where);
    g_autoptr(GError) error = NULL;
    bool resolved = where_resolve_file(code, path, places, &error);
    if (!target_succeeded(resolved, error)) {
        g_assert(g_str_has_prefix(error->message, path));
        return 0;
    }
    g_assert(places->len > 0);
    FOR_EACH (Where, place, places)
        g_assert(place->entry == (place->loop ? place->loop->header : place->function->entry));
    return 0;
}
