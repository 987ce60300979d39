/* zlib: deflate prose at the default level, inflate it again and compare. */
#include <string.h>
#include <zlib.h>

#include "inputs.h"

enum { SIZE = 40 * 1024 };

static uint8_t text[SIZE], packed[SIZE + 1024], unpacked[SIZE];

int main(int argc, char **argv)
{
    uLong size = configure(argc, argv, SIZE);
    uLongf packed_size = sizeof packed, unpacked_size = sizeof unpacked;

    make_text(text, size);

    CHECK(compress2(packed, &packed_size, text, size, Z_DEFAULT_COMPRESSION) == Z_OK);
    printf("deflate %lu -> %lu %08x\n", size, packed_size, checksum(packed, packed_size));

    CHECK(uncompress(unpacked, &unpacked_size, packed, packed_size) == Z_OK);
    CHECK(unpacked_size == size);
    CHECK(memcmp(text, unpacked, size) == 0);
    printf("inflate %lu %08x\n", unpacked_size, checksum(unpacked, unpacked_size));
    return 0;
}
