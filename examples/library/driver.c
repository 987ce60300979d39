/* Makes a program of a library: it calls the part that matters, on typical data, and prints
 * something that depends on the result. The library here is Debian's prebuilt libresolv.a. */
#include <resolv.h>
#include <stdio.h>

enum { BYTES = 3000, MESSAGES = 50 };

int main(void)
{
    static unsigned char message[BYTES];
    static char encoded[BYTES / 3 * 4 + 1];
    for (unsigned i = 0; i < BYTES; i++)
        message[i] = i * i >> 3;

    unsigned checksum = 0;
    for (unsigned i = 0; i < MESSAGES; i++) {
        message[0] = i;
        int length = b64_ntop(message, BYTES, encoded, sizeof encoded);
        checksum = 31 * checksum + length + encoded[1] + encoded[77 * i];
    }
    printf("encoded %d messages, checksum %08x\n", MESSAGES, checksum);
    return 0;
}
