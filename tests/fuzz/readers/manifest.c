/* A bundle's manifest. `synth` writes it again, so what is accepted has to survive that. */
#include "common/manifest.h"
#include "tests/fuzz/readers/target.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(Manifest) manifest = manifest_parse((const char *)data, size, &error);
    if (!target_succeeded(manifest, error))
        return 0;

    g_autofree char *text = manifest_print(manifest);
    g_autoptr(Manifest) again = manifest_parse(text, strlen(text), &error);
    g_assert_no_error(error);
    g_autofree char *text_again = manifest_print(again);
    g_assert_cmpstr(text, ==, text_again);
    return 0;
}
