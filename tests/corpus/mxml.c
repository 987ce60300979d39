/* Mini-XML: build a catalogue, write it, parse it, and total it up from the parsed tree. */
#include <mxml.h>
#include <string.h>

#include "inputs.h"

enum { BOOKS = 150 };

static void add_book(mxml_node_t *catalogue, int id)
{
    mxml_node_t *book = mxmlNewElement(catalogue, "book");
    mxmlElementSetAttrf(book, "id", "%d", id);
    mxmlElementSetAttr(book, "shelf", next_word());
    mxmlElementSetAttrf(book, "pages", "%d", (int)(next_random() % 900));
    mxmlNewOpaque(mxmlNewElement(book, "title"), next_word());
    mxml_node_t *summary = mxmlNewElement(book, "summary");
    for (int left = 4 + (next_random() & 15); left; left--)
        mxmlNewText(summary, 1, next_word());
}

int main(int argc, char **argv)
{
    int books = configure(argc, argv, BOOKS);
    mxml_node_t *built = mxmlNewXML("1.0");
    mxml_node_t *catalogue = mxmlNewElement(built, "catalogue");
    for (int id = 0; id < books; id++)
        add_book(catalogue, id);

    char *text = mxmlSaveAllocString(built, MXML_NO_CALLBACK);
    CHECK(text);
    printf("save %zu %08x\n", strlen(text), checksum(text, strlen(text)));

    mxml_node_t *parsed = mxmlLoadString(NULL, text, MXML_TEXT_CALLBACK);
    CHECK(parsed);
    int pages = 0;
    mxml_node_t *book = parsed;
    while ((book = mxmlFindElement(book, parsed, "book", "pages", NULL, MXML_DESCEND)))
        pages += atoi(mxmlElementGetAttr(book, "pages"));
    printf("load %d pages\n", pages);

    mxmlDelete(parsed);
    mxmlDelete(built);
    free(text);
    return 0;
}
