#include "flow/translate/translate.h"

#include "common/numbers.h"
#include "flow/translate/automatic.h"
#include "flow/translate/where.h"
#include "runtime/accelerator.h"

void translation_clear(Translation *translation)
{
    g_clear_pointer(&translation->bundle, bundle_free);
    g_clear_pointer(&translation->warnings, g_ptr_array_unref);
    g_clear_pointer(&translation->places, g_ptr_array_unref);
}

static bool resolve_all(Code *code, char *const *texts, GArray *places, GError **error)
{
    for (char *const *text = texts; text && *text; text++)
        if (!where_resolve(code, *text, places, error))
            return false;
    return true;
}

/* On the loop accelerator, a function names its innermost loops. */
static void descend_to_innermost(GArray *places)
{
    for (unsigned i = 0; i < places->len;) {
        Where outer = *AT(places, Where, i);
        if (!outer.is_implied || outer.loop->children->len == 0) {
            i++;
            continue;
        }
        g_array_remove_index(places, i);
        for (unsigned c = 0; c < outer.loop->children->len; c++) {
            const CodeLoop *inner = outer.loop->children->pdata[c];
            bool is_listed = false;
            FOR_EACH (Where, place, places)
                is_listed |= place->entry == inner->header;
            if (!is_listed)
                g_array_insert_vals(places, i, &(Where){inner->header, inner, outer.function, true},
                                    1);
        }
    }
}

static bool find_excluded(Code *code, char *const *texts, GArray *cuts, GError **error)
{
    g_autoptr(GArray) addresses = ARRAY_OF(CodeAddress);
    for (char *const *text = texts; text && *text; text++)
        if (!where_resolve_code(code, *text, addresses, error))
            return false;
    FOR_EACH (CodeAddress, address, addresses) {
        uint32_t start = address_of_bytes(*address);
        uint32_t end = start + code_instruction(code, *address)->size;
        Cut *last = cuts->len ? AT(cuts, Cut, cuts->len - 1) : NULL;
        if (last && last->end == start)
            last->end = end;
        else
            APPEND(cuts, Cut, {start, end, STOP_EXCLUDED});
    }
    return true;
}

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

static bool translate_named(const Program *program, Code *code, const RegionRequest *common,
                            const TranslateOptions *options, Translation *translation,
                            GError **error)
{
    g_autoptr(GArray) places = ARRAY_OF(Where);
    if (!resolve_all(code, options->regions, places, error) ||
        (options->regions_file && !where_resolve_file(code, options->regions_file, places, error)))
        return false;
    if (options->target == HARDWARE_VEAL)
        descend_to_innermost(places);
    if (places->len > ACCELERATOR_MAX_REGIONS)
        return fail(error, "a bundle holds at most %d regions, and %u were named",
                    ACCELERATOR_MAX_REGIONS, places->len);

    HardwareOptions hardware_options = {.target = options->target,
                                        .platform = &program->platform,
                                        .ordered = options->ordered,
                                        .shares_float_units = options->shared_fpu,
                                        .always_offload = options->always_offload,
                                        .hints = options->hints};
    g_autoptr(GPtrArray) built = g_ptr_array_new_with_free_func((GDestroyNotify)hardware_free);
    g_autoptr(GPtrArray) refusals = g_ptr_array_new_with_free_func(g_free);
    FOR_EACH (Where, place, places) {
        g_autoptr(GError) cause = NULL;
        Hardware *hardware = translate_place(code, place, *common, &hardware_options, &cause);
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

static void warn_of_run(const Image *image, const Profiled *profiled, const MachineOptions *run,
                        GPtrArray *warnings)
{
    if (profiled->early_end)
        g_ptr_array_add(warnings, g_strdup_printf("the profile is of a run that did not finish: %s",
                                                  profiled->early_end));
    else if (profiled->exit_status != 0 && !run->call)
        g_ptr_array_add(
            warnings,
            g_strdup_printf("the profile is of a run that ended with status %d; `binhls run` "
                            "shows why, and the program's own arguments go after --",
                            profiled->exit_status));
    char *libraries = profiling_library_warning(image, profiled->profile);
    if (libraries)
        g_ptr_array_add(warnings, libraries);
}

bool translate_program(const Program *program, const TranslateOptions *options,
                       Translation *translation, GError **error)
{
    translation->warnings = g_ptr_array_new_with_free_func(g_free);
    translation->places = g_ptr_array_new_with_free_func(g_free);
    if (!image_require_executable(program->original, error))
        return false;
    g_autoptr(Profiled) profiled =
        options->run ? profiling_run(program, options->run, error) : NULL;
    if (options->run && !profiled)
        return false;
    const Profile *profile = profiled ? profiled->profile : NULL;
    if (profiled)
        warn_of_run(program->original, profiled, options->run, translation->warnings);

    g_autoptr(Code) code = code_discover(program->original, profile);
    g_autoptr(GArray) cuts = ARRAY_OF(Cut);
    if (!find_excluded(code, options->excluded, cuts, error))
        return false;
    RegionRequest common = {.profile = profile, .cold_below = 1, .cuts = cuts};
    TranslateOptions settled = *options;
    settled.placement.excluded = cuts;
    if (options->automatic)
        return automatic_translate(program, code, profiled, &common, &settled, translation, error);
    return translate_named(program, code, &common, &settled, translation, error);
}
