#include "common/steps.h"

#include "common/array.h"
#include "common/process.h"

typedef struct {
    char text[32];
} StepPath;

const char *step_name(ChainStep step)
{
    static const char *const names[STEP_COUNT] = {"heap", "translate", "spm"};
    return names[step];
}

static StepPath path_of(ChainStep step, const char *extension)
{
    StepPath path;
    g_snprintf(path.text, sizeof path.text, "steps/%s.%s", step_name(step), extension);
    return path;
}

static GBytes *file_of(const Bundle *bundle, ChainStep step, const char *extension)
{
    return bundle_get(bundle, path_of(step, extension).text);
}

bool steps_include(const Bundle *bundle, ChainStep step)
{
    /* A bundle that names no step comes from `translate` alone. */
    g_autoptr(GPtrArray) plans = bundle_list(bundle, ".plan");
    return file_of(bundle, step, "plan") || file_of(bundle, step, "elf") ||
           (step == STEP_TRANSLATE && plans->len == 0);
}

/* STEP_COUNT if there is none. */
static ChainStep last_before(const Bundle *bundle, ChainStep limit)
{
    for (ChainStep step = limit; step-- > 0;)
        if (steps_include(bundle, step))
            return step;
    return STEP_COUNT;
}

Bundle *steps_extend(const Bundle *earlier)
{
    ChainStep last = last_before(earlier, STEP_COUNT);
    Bundle *bundle = bundle_copy(earlier);
    bundle_take_text(bundle, path_of(last, "json").text, manifest_print(bundle->manifest));
    bundle_add(bundle, path_of(last, "elf").text, bundle_get(earlier, BUNDLE_PROGRAM));
    return bundle;
}

static Bundle *restore(const Bundle *bundle, ChainStep step, GError **error)
{
    GBytes *text = file_of(bundle, step, "json");
    GBytes *program = file_of(bundle, step, "elf");
    Manifest *manifest =
        text && program ? manifest_parse(g_bytes_get_data(text, NULL), g_bytes_get_size(text), NULL)
                        : NULL;
    g_autoptr(Bundle) restored = manifest ? bundle_of(manifest) : NULL;
    bool is_whole = restored;
    for (unsigned i = 0; is_whole && i < manifest->files->len; i++) {
        const char *path = AT(manifest->files, ManifestFile, i)->path;
        GBytes *content = g_str_equal(path, BUNDLE_PROGRAM) ? program : bundle_get(bundle, path);
        is_whole = content;
        if (content)
            bundle_add(restored, path, content);
    }
    if (is_whole && bundle_get(restored, BUNDLE_PROGRAM) && bundle_get(restored, BUNDLE_ORIGINAL))
        return g_steal_pointer(&restored);
    fail(error, "the bundle has lost the result of `%s`; start again from its " BUNDLE_ORIGINAL,
         step_name(step));
    return NULL;
}

bool steps_rewind(const Bundle *bundle, ChainStep step, Bundle **earlier, GError **error)
{
    ChainStep last = last_before(bundle, step);
    *earlier = NULL;
    if (last == STEP_COUNT)
        return true;
    *earlier = last == last_before(bundle, STEP_COUNT) ? bundle_copy(bundle)
                                                       : restore(bundle, last, error);
    return *earlier;
}

GBytes *steps_input(const Bundle *bundle, ChainStep step)
{
    ChainStep last = last_before(bundle, step);
    return last == STEP_COUNT ? bundle_get(bundle, BUNDLE_ORIGINAL) : file_of(bundle, last, "elf");
}

void steps_set_plan(Bundle *bundle, ChainStep step, char *const *words)
{
    g_autofree char *rest = process_command_line(words);
    bundle_take_text(bundle, path_of(step, "plan").text,
                     g_strconcat(step_name(step), *rest ? " " : "", rest, "\n", NULL));
}

char **steps_plan(const Bundle *bundle, ChainStep step, GError **error)
{
    g_autofree char *line = bundle_get_text(bundle, path_of(step, "plan").text);
    g_auto(GStrv) words = NULL;
    if (line && g_shell_parse_argv(line, NULL, &words, NULL))
        return g_strdupv(words + 1);
    fail(error,
         "the bundle does not say how `%s` was run, so that cannot be done again; start from its "
         "%s, and take the steps in the order heap, translate, spm",
         step_name(step), BUNDLE_ORIGINAL);
    return NULL;
}
