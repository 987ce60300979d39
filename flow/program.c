#include "flow/program.h"

#include "sim/host/paths.h"

static bool load_platform(Program *program, const char *platform, char *const *settings,
                          GError **error)
{
    if (!program->bundle)
        return platform_load(&program->platform, platform, settings, error);
    const Manifest *manifest = program->bundle->manifest;
    if (!platform_parse(&program->platform, manifest->platform_text, manifest->platform_name,
                        platform ? NULL : settings, error))
        return false;
    /* A bundle's scratchpad goes with it to a platform that has none. */
    uint32_t scratchpad = program->platform.scratchpad.size;
    if (platform && !platform_load(&program->platform, platform, settings, error))
        return false;
    if (platform && !program->platform.scratchpad.size)
        program->platform.scratchpad.size = scratchpad;
    return true;
}

/* On bare metal, the stubs have the accelerator's address built in. */
static bool finds_accelerator(const Program *program, GError **error)
{
    const Manifest *manifest = program->bundle->manifest;
    Platform own;
    if (!platform_parse(&own, manifest->platform_text, manifest->platform_name, NULL, error))
        return false;
    return own.accelerator.base == program->platform.accelerator.base ||
           image_is_linux(program->original) || manifest->regions->len == 0 ||
           fail(error, "%s expects accelerator.base at 0x%x; translate it again for this platform",
                program->path, own.accelerator.base);
}

Program *program_open(const char *path, const char *platform, char *const *settings, GError **error)
{
    g_autoptr(Program) program = g_new0(Program, 1);
    program->path = g_strdup(path);
    program->name = bundle_default_folder(path);
    *strrchr(program->name, '.') = '\0';
    if (g_file_test(path, G_FILE_TEST_IS_DIR)) {
        program->bundle = bundle_read(path, error);
        if (!program->bundle)
            return NULL;
    }
    program->original_path = g_build_filename(path, program->bundle ? BUNDLE_ORIGINAL : NULL, NULL);
    program->original = image_open(program->original_path, error);
    if (!program->original || !load_platform(program, platform, settings, error))
        return NULL;
    return !program->bundle || finds_accelerator(program, error) ? g_steal_pointer(&program) : NULL;
}

bool program_rewind(Program *program, const Bundle *bundle, ChainStep step, GError **error)
{
    g_clear_pointer(&program->earlier, bundle_free);
    if (bundle && !steps_rewind(bundle, step, &program->earlier, error))
        return false;
    if (!program->earlier)
        return true;
    image_free(program->original);
    program->original =
        image_from_bytes(program->path, bundle_get(program->earlier, BUNDLE_PROGRAM), error);
    return program->original;
}

Bundle *program_new_bundle(const Program *program)
{
    Bundle *bundle = program->earlier ? steps_extend(program->earlier) : bundle_new();
    if (!program->earlier) {
        bundle_add(bundle, BUNDLE_ORIGINAL, image_bytes(program->original));
        bundle_add(bundle, BUNDLE_PROGRAM, image_bytes(program->original));
    }
    Manifest *manifest = bundle->manifest;
    g_free(manifest->platform_name);
    g_free(manifest->platform_text);
    manifest->platform_name = g_strdup(program->platform.name);
    manifest->platform_text = platform_format(&program->platform);
    return bundle;
}

bool program_has_circuits(const Program *program)
{
    return program->bundle && program->bundle->manifest->regions->len > 0;
}

bool program_holds_path(const Program *program, const char *path)
{
    g_autofree char *parent = g_path_get_dirname(path);
    g_autofree char *place = realpath(g_file_test(path, G_FILE_TEST_EXISTS) ? path : parent, NULL);
    g_autofree char *bundle = realpath(program->path, NULL);
    return place && bundle && path_is_within(place, bundle);
}

bool program_require_bundle(const Program *program, GError **error)
{
    return program->bundle ||
           fail(error, "%s is not a bundle; make one from it with `binhls translate`",
                program->path);
}

void program_free(Program *program)
{
    g_clear_pointer(&program->original, image_free);
    g_clear_pointer(&program->bundle, bundle_free);
    g_clear_pointer(&program->earlier, bundle_free);
    g_free(program->name);
    g_free(program->path);
    g_free(program->original_path);
    g_free(program);
}
