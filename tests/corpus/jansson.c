/* Jansson: build a list of records, write it as JSON, parse it, copy it and compare. */
#include <jansson.h>
#include <string.h>

#include "inputs.h"

enum { RECORDS = 100, NOTE = 96 };

static uint8_t notes[RECORDS * NOTE];

static json_t *make_record(int id)
{
    json_t *tags = json_array();
    for (int left = 1 + (next_random() & 3); left; left--)
        json_array_append_new(tags, json_string(next_word()));
    const char *name = next_word();
    int x = next_random(), y = next_random();
    return json_pack("{s:i, s:s, s:b, s:o, s:{s:i, s:i}, s:s%}", "id", id, "name", name, "active",
                     x & 1, "tags", tags, "position", "x", x, "y", y, "note",
                     (const char *)notes + id * NOTE, (size_t)(NOTE - (y & 63)));
}

int main(int argc, char **argv)
{
    int records = configure(argc, argv, RECORDS);
    json_object_seed(1); /* otherwise the hash seed comes from the system */
    make_text(notes, records * NOTE);

    json_t *built = json_array();
    for (int id = 0; id < records; id++)
        CHECK(json_array_append_new(built, make_record(id)) == 0);

    char *text = json_dumps(built, JSON_INDENT(2) | JSON_SORT_KEYS);
    CHECK(text);
    printf("dump %zu %08x\n", strlen(text), checksum(text, strlen(text)));

    json_t *parsed = json_loads(text, 0, NULL);
    json_t *copy = json_deep_copy(parsed);
    CHECK(json_equal(built, copy));
    printf("parse %zu records\n", json_array_size(copy));

    json_decref(copy);
    json_decref(parsed);
    json_decref(built);
    free(text);
    return 0;
}
