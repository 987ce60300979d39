#include "flow/translate.h"

#include "flow/where.h"
#include "runtime/accelerator.h"

void translation_clear(Translation *translation)
{
    g_clear_pointer(&translation->bundle, bundle_free);
    g_free(translation->profile_warning);
}

static bool resolve_all(Code *code, char *const *texts, GArray *places, GError **error)
{
    for (char *const *text = texts; text && *text; text++)
        if (!where_resolve(code, *text, places, error))
            return false;
    return true;
}

static Circuit *translate_place(Code *code, const Where *place, const CircuitOptions *options,
                                GError **error)
{
    const Image *image = code_image(code);
    const char *obstacle = rewrite_obstacle(code, place->entry);
    g_autoptr(GError) cause = NULL;
    Circuit *circuit = NULL;
    if (obstacle)
        fail(&cause, "[cannot-patch] %s", obstacle);
    else
        circuit = circuit_new(code, &(RegionRequest){place->entry, place->loop, NULL, 1, NULL},
                              options, &cause);
    if (circuit)
        return circuit;

    g_autofree char *name = image_describe(image, address_of_bytes(place->entry));
    fail(error, "%s:0x%x%s%s%s: %s refused %s; `binhls loops` shows which loops can be translated",
         image_name(image), address_of_bytes(place->entry), name ? " <" : "", name ? name : "",
         name ? ">" : "", place->loop ? "loop" : "function", cause->message);
    return NULL;
}

bool translate_program(const Program *program, const TranslateOptions *options,
                       Translation *translation, GError **error)
{
    if (!image_require_executable(program->original, error))
        return false;
    g_autoptr(Code) code = code_discover(program->original, NULL);
    g_autoptr(GArray) places = ARRAY_OF(Where);
    if (!resolve_all(code, options->regions, places, error) ||
        (options->regions_file && !where_resolve_file(code, options->regions_file, places, error)))
        return false;
    if (places->len > ACCELERATOR_MAX_REGIONS)
        return fail(error, "a bundle holds at most %d regions, and %u were named",
                    ACCELERATOR_MAX_REGIONS, places->len);

    CircuitOptions circuit_options = {&program->platform, options->ordered,
                                      options->always_offload};
    g_autoptr(GPtrArray) circuits = g_ptr_array_new_with_free_func((GDestroyNotify)circuit_free);
    FOR_EACH (Where, place, places) {
        Circuit *circuit = translate_place(code, place, &circuit_options, error);
        if (!circuit)
            return false;
        g_ptr_array_add(circuits, circuit);
    }
    translation->bundle = assemble_bundle(program, code, circuits, options->placement, error);
    return translation->bundle;
}
