/* LibYAML: read a stream of configuration documents, and emit each again. */
#include <string.h>
#include <yaml.h>

#include "inputs.h"

enum { DOCUMENTS = 8, SERVICES = 25 };

static char input[DOCUMENTS * SERVICES * 200];
static unsigned char output[sizeof input];

static size_t write_documents(int documents)
{
    char *at = input;
    for (int i = 0; i < documents * SERVICES; i++) {
        const char *name = next_word();
        at += sprintf(at, "%s- name: %s\n  port: %d\n  needs:\n", i % SERVICES ? "" : "---\n", name,
                      (int)next_random());
        for (int left = 1 + (next_random() & 3); left; left--)
            at += sprintf(at, "  - %s\n", next_word());
        at += sprintf(at, "  limits: {memory: %d, note: 'the %s service'}\n", i, name);
    }
    return at - input;
}

int main(int argc, char **argv)
{
    int documents = configure(argc, argv, DOCUMENTS);
    yaml_parser_t parser;
    yaml_emitter_t emitter;
    size_t size;
    CHECK(yaml_parser_initialize(&parser) && yaml_emitter_initialize(&emitter));
    yaml_parser_set_input_string(&parser, (unsigned char *)input, write_documents(documents));
    yaml_emitter_set_output_string(&emitter, output, sizeof output, &size);
    for (int i = 0; i < documents; i++) {
        yaml_document_t document;
        CHECK(yaml_parser_load(&parser, &document) && yaml_emitter_dump(&emitter, &document));
    }
    CHECK(yaml_emitter_close(&emitter) && yaml_emitter_flush(&emitter));
    printf("emit %zu %08x\n", size, checksum(output, size));
    yaml_emitter_delete(&emitter);
    yaml_parser_delete(&parser);
    return 0;
}
