#include "flow/program.h"

static bool load_platform(Program *program, const char *platform, char *const *settings,
                          GError **error)
{
    if (platform || !program->bundle)
        return platform_load(&program->platform, platform, settings, error);
    const Manifest *manifest = program->bundle->manifest;
    return platform_parse(&program->platform, manifest->platform_text, manifest->platform_name,
                          settings, error);
}

/* On bare metal, the stubs have the accelerator's address built in. */
static bool finds_accelerator(const Program *program, GError **error)
{
    const Manifest *manifest = program->bundle->manifest;
    Platform own;
    if (!platform_parse(&own, manifest->platform_text, manifest->platform_name, NULL, error))
        return false;
    return own.accelerator.base == program->platform.accelerator.base ||
           image_is_linux(program->original) ||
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
    g_free(program->name);
    g_free(program->path);
    g_free(program->original_path);
    g_free(program);
}
