#include "flow/translate/where_hints.h"

#include "common/array.h"
#include "translator/elf/suggest.h"

enum { NEAREST_LOOPS = 3 };

typedef struct {
    uint32_t address, distance;
} Neighbour;

static int compare_neighbours(const void *a, const void *b)
{
    return COMPARE(((const Neighbour *)a)->distance, ((const Neighbour *)b)->distance);
}

char *where_hint_nearest_loops(const Code *code, uint32_t address)
{
    g_autoptr(GArray) neighbours = ARRAY_OF(Neighbour);
    const GPtrArray *functions = code_functions(code);
    for (unsigned i = 0; i < functions->len; i++) {
        const CodeFunction *function = functions->pdata[i];
        for (unsigned j = 0; j < function->loops->len; j++) {
            uint32_t header = address_of_bytes(((CodeLoop *)function->loops->pdata[j])->header);
            APPEND(neighbours, Neighbour, {header, MAX(header, address) - MIN(header, address)});
        }
    }
    if (neighbours->len == 0)
        return g_strdup("no loop was found in it at all");
    g_array_sort(neighbours, compare_neighbours);
    g_array_set_size(neighbours, MIN(neighbours->len, NEAREST_LOOPS));

    GString *hint = g_string_new("the nearest loops are");
    const char *separator = " ";
    FOR_EACH (Neighbour, neighbour, neighbours) {
        g_autofree char *name = image_describe(code_image(code), neighbour->address);
        g_string_append_printf(hint, "%s0x%x", separator, neighbour->address);
        if (name)
            g_string_append_printf(hint, " <%s>", name);
        separator = ", ";
    }
    g_string_append(hint, ", and `binhls loops` lists them all");
    return g_string_free(hint, FALSE);
}

char *where_hint_symbol(const Image *image, const char *name)
{
    if (image_symbols(image)->len == 0)
        return g_strdup("it is stripped, so give an address that `binhls loops` lists");
    g_autofree char *nearest = suggest_function(image, name);
    if (!nearest)
        return g_strdup("`binhls loops` lists the loops and their functions");
    return g_strdup_printf("did you mean `%s`?", nearest);
}

/* glibc's variants are named like __memcpy_vfp, and GCC's like fir.neon. __memcpy_chk is a caller.
 */
static bool is_variant(const ImageSymbol *symbol, const ImageSymbol *ifunc)
{
    const char *stem = ifunc->name + strspn(ifunc->name, "_");
    const char *name = symbol->name + strspn(symbol->name, "_");
    if (symbol->kind != SYMBOL_FUNCTION || symbol->address == ifunc->address ||
        !g_str_has_prefix(name, stem))
        return false;
    const char *suffix = name + strlen(stem);
    return (*suffix == '_' || *suffix == '.') && !g_str_has_prefix(suffix, "_chk");
}

char *where_hint_variants(const Image *image, const ImageSymbol *ifunc)
{
    g_autoptr(GString) names = g_string_new(NULL);
    FOR_EACH (ImageSymbol, symbol, image_symbols(image)) {
        g_autofree char *name = is_variant(symbol, ifunc) ? image_printable(symbol->name) : NULL;
        if (name)
            g_string_append_printf(names, "%s`%s`", names->len ? ", " : " among ", name);
    }
    return g_strdup_printf("name the one%s that `binhls loops --profile` shows to run", names->str);
}
