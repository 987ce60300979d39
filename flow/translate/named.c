#include "flow/translate/named.h"

#include "common/numbers.h"
#include "flow/translate/where.h"
#include "runtime/accelerator.h"

static Hardware *translate_place(Code *code, const Where *place, RegionRequest request,
                                 const HardwareOptions *options, GError **error)
{
    const char *obstacle = rewrite_obstacle(code, place->entry);
    request.entry = place->entry;
    request.loop = place->loop;
    if (obstacle) {
        fail(error, "[cannot-patch] %s", obstacle);
        return NULL;
    }
    /* A run that never went round the loop is no reason to refuse it. */
    g_autoptr(GError) profiled = NULL;
    g_autoptr(GError) plain = NULL;
    Hardware *hardware = request.profile ? hardware_new(code, &request, options, &profiled) : NULL;
    request.profile = NULL;
    hardware = hardware ? hardware : hardware_new(code, &request, options, &plain);
    /* Without the profile, the loop accelerator refuses any nest, which would hide the cause. */
    if (!hardware)
        fail(error, "%s",
             (profiled && g_str_has_prefix(plain->message, "[nest]") ? profiled : plain)->message);
    return hardware;
}

static bool refuse_place(const Image *image, const Where *place, const char *reason, GError **error)
{
    g_autofree char *name = image_describe(image, address_of_bytes(place->entry));
    return fail(error,
                "%s:0x%x%s%s%s: %s refused %s; `binhls loops` shows which loops can be translated",
                image_name(image), address_of_bytes(place->entry), name ? " <" : "",
                name ? name : "", name ? ">" : "", place->loop ? "loop" : "function", reason);
}

/* A function is translated if any of its loops is. */
static bool can_do_without(const Where *refused, const GArray *places, const GPtrArray *refusals)
{
    for (unsigned i = 0; refused->is_implied && i < places->len; i++)
        if (AT(places, Where, i)->function == refused->function && !refusals->pdata[i])
            return true;
    return false;
}

static void note_refusals(const Image *image, const GArray *places, const GPtrArray *refusals,
                          Manifest *manifest)
{
    for (unsigned i = 0; i < places->len; i++) {
        CodeAddress entry = AT(places, Where, i)->entry;
        if (refusals->pdata[i])
            APPEND(manifest->left_out, ManifestCandidate,
                   {entry, image_describe(image, address_of_bytes(entry)), 0,
                    g_strdup(refusals->pdata[i])});
    }
}

static void warn_of_area(const GPtrArray *built, const Platform *platform, GPtrArray *warnings)
{
    AreaEstimate area = {0};
    for (unsigned i = 0; i < built->len; i++)
        area_add(&area, ((const Hardware *)built->pdata[i])->area);
    area = area_with_shared(area);
    if (area.luts > platform->fabric.luts || area.multipliers > platform->fabric.multipliers)
        g_ptr_array_add(
            warnings,
            g_strdup_printf(
                "these regions take an estimated %s and %s, but platform %s has %s and %s; "
                "name fewer, or let --auto choose",
                COUNTED(area.luts, "LUT"), COUNTED(area.multipliers, "multiplier"), platform->name,
                GROUPED(platform->fabric.luts), GROUPED(platform->fabric.multipliers)));
}

static bool find_places(Code *code, const TranslateOptions *options, GArray *places, GError **error)
{
    for (char *const *text = options->regions; text && *text; text++)
        if (!where_resolve(code, *text, places, error))
            return false;
    if (options->regions_file && !where_resolve_file(code, options->regions_file, places, error))
        return false;
    if (options->hardware.target == HARDWARE_VEAL)
        where_descend(places);
    return places->len <= ACCELERATOR_MAX_REGIONS ||
           fail(error, "a bundle holds at most %d regions, and %u were named",
                ACCELERATOR_MAX_REGIONS, places->len);
}

bool named_translate(const Program *program, Code *code, const RegionRequest *common,
                     const TranslateOptions *options, Translation *translation, GError **error)
{
    g_autoptr(GArray) places = ARRAY_OF(Where);
    if (!find_places(code, options, places, error))
        return false;

    g_autoptr(GPtrArray) built = g_ptr_array_new_with_free_func((GDestroyNotify)hardware_free);
    g_autoptr(GPtrArray) refusals = g_ptr_array_new_with_free_func(g_free);
    FOR_EACH (Where, place, places) {
        g_autoptr(GError) cause = NULL;
        Hardware *hardware = translate_place(code, place, *common, &options->hardware, &cause);
        if (hardware) {
            g_ptr_array_add(built, hardware);
            g_ptr_array_add(translation->places,
                            g_strdup_printf("%s0x%x", place->loop ? "" : "function:",
                                            address_of_bytes(place->entry)));
        }
        g_ptr_array_add(refusals, hardware ? NULL : g_strdup(cause->message));
    }
    for (unsigned i = 0; i < places->len; i++)
        if (refusals->pdata[i] && !can_do_without(AT(places, Where, i), places, refusals))
            return refuse_place(program->original, AT(places, Where, i), refusals->pdata[i], error);
    warn_of_area(built, &program->platform, translation->warnings);
    translation->bundle = assemble_bundle(program, code, built, options->placement, error);
    if (translation->bundle)
        note_refusals(program->original, places, refusals, translation->bundle->manifest);
    return translation->bundle;
}
