#include "flow/translate/translate.h"

#include "flow/translate/automatic.h"
#include "flow/translate/named.h"
#include "flow/translate/where.h"

void translation_clear(Translation *translation)
{
    g_clear_pointer(&translation->bundle, bundle_free);
    g_clear_pointer(&translation->warnings, g_ptr_array_unref);
    g_clear_pointer(&translation->places, g_ptr_array_unref);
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
        profiling_warn(program->original, profiled, options->run, translation->warnings);

    g_autoptr(Code) code = code_discover(program->original, profile);
    g_autoptr(GArray) cuts = ARRAY_OF(Cut);
    if (!find_excluded(code, options->excluded, cuts, error))
        return false;
    RegionRequest common = {.profile = profile,
                            .cold_below = 1,
                            .cuts = cuts,
                            .shares_callees = options->shares_callees};
    TranslateOptions settled = *options;
    settled.hardware.platform = &program->platform;
    settled.placement.excluded = cuts;
    if (options->automatic)
        return automatic_translate(program, code, profiled, &common, &settled, translation, error);
    return named_translate(program, code, &common, &settled, translation, error);
}
