/* A platform file. A bundle keeps its platform as text, so what is accepted has to survive that. */
#include "common/platform.h"
#include "tests/fuzz/readers/target.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    Platform platform;
    g_autoptr(GError) error = NULL;
    bool loaded = platform_load(&platform, target_file(data, size), NULL, &error);
    if (!target_succeeded(loaded, error))
        return 0;

    Platform again;
    g_autofree char *text = platform_format(&platform);
    platform_parse(&again, text, "again", NULL, &error);
    g_assert_no_error(error);
    g_assert_cmpmem(&platform, sizeof platform, &again, sizeof again);
    return 0;
}
