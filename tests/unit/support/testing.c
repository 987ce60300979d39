#include "tests/unit/support/testing.h"

void assert_no_error(const GError *error)
{
    if (error)
        fail_msg("%s", error->message);
}

void assert_contains(const char *text, const char *part)
{
    if (!text || !strstr(text, part))
        fail_msg("expected '%s' in '%s'", part, text ? text : "nothing");
}
