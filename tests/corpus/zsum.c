/* zlib checksums: Adler-32 and CRC-32 over packets, disk blocks and whole buffers. */
#include <zlib.h>

#include "inputs.h"

enum { SIZE = 32 * 1024, PASSES = 8 };

static uint8_t text[SIZE];

int main(int argc, char **argv)
{
    unsigned size = configure(argc, argv, SIZE);
    const unsigned chunks[] = {1500, 4096, size};

    make_text(text, size);
    for (size_t c = 0; c < sizeof chunks / sizeof *chunks; c++) {
        uLong adler = adler32(0, Z_NULL, 0), crc = crc32(0, Z_NULL, 0);
        for (int pass = 0; pass < PASSES; pass++) {
            for (unsigned at = 0; at + chunks[c] <= size; at += chunks[c]) {
                adler = adler32(adler, text + at, chunks[c]);
                crc = crc32(crc, text + at, chunks[c]);
            }
        }
        printf("chunk %u adler32 %08lx crc32 %08lx\n", chunks[c], adler, crc);
    }
    return 0;
}
