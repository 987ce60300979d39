#include "tests/unit/support/sample.h"

#include "common/array.h"

#include <glib/gstdio.h>

static Image *image_made_by(const char *command, const char *path)
{
    g_autofree char *quoted = g_shell_quote(path);
    g_autofree char *line = g_strconcat(command, " ", quoted, NULL);
    GError *error = NULL;
    int status = 0;
    g_spawn_command_line_sync(line, NULL, NULL, &status, &error);
    g_assert_no_error(error);
    g_assert_cmpint(status, ==, 0);
    Image *image = image_open(path, &error);
    g_assert_no_error(error);
    return image;
}

Sample *sample_new(const char *command, bool stripped)
{
    g_autofree char *folder = g_dir_make_tmp("binhls-sample-XXXXXX", NULL);
    g_autofree char *path = g_build_filename(folder, "sample.elf", NULL);
    g_autofree char *compile = g_strconcat(command, " -o", NULL);
    Sample *sample = g_new(Sample, 1);
    sample->labelled = image_made_by(compile, path);
    sample->image = stripped ? image_made_by("arm-none-eabi-strip", path) : sample->labelled;
    sample->code = code_discover(sample->image, NULL);
    g_remove(path);
    g_rmdir(folder);
    return sample;
}

void sample_free(Sample *sample)
{
    code_free(sample->code);
    if (sample->image != sample->labelled)
        image_free(sample->image);
    image_free(sample->labelled);
    g_free(sample);
}

CodeAddress sample_label(const Sample *sample, const char *name)
{
    const ImageSymbol *symbol = image_symbol_named(sample->labelled, name);
    g_assert_nonnull(symbol);
    bool thumb = false;
    const GArray *mappings = image_mappings(sample->labelled);
    FOR_EACH (ImageMapping, mapping, mappings) {
        if (mapping->address <= symbol->address)
            thumb = mapping->kind == MAPPING_THUMB;
    }
    return symbol->address | thumb;
}

#define SHAPES "arm-none-eabi-gcc -nostdlib tests/programs/code/shapes.S"

int sample_set_up_shapes(void **state)
{
    *state = sample_new(SHAPES, false);
    return 0;
}

int sample_set_up_stripped_shapes(void **state)
{
    *state = sample_new(SHAPES, true);
    return 0;
}

int sample_tear_down(void **state)
{
    sample_free(*state);
    return 0;
}
