#include "common/json_text.h"

json_t *json_text(const char *text)
{
    g_autofree char *valid = text ? g_utf8_make_valid(text, -1) : NULL;
    return valid ? json_string(valid) : json_null();
}

json_t *json_address(CodeAddress address)
{
    return json_sprintf("0x%x", address_of_bytes(address));
}

char *json_file_text(const json_t *root, size_t flags)
{
    g_autofree char *text = json_dumps(root, flags);
    return g_strconcat(text, "\n", NULL);
}
