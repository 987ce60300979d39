/* Mixes two blocks of audio samples, over and over. The loop of mix() is linked at 0x8400. */
#include <stdint.h>
#include <stdio.h>

enum { SAMPLES = 1500, BLOCKS = 200 };

/* The linker puts this section first in .text, where the build can choose its address. */
__attribute__((noipa, section(".text.unlikely.mix"))) void
mix(const int16_t *voice, const int16_t *music, int16_t gain, int16_t *output, int count)
{
    for (int i = 0; i < count; i++)
        output[i] = ((gain * voice[i]) >> 15) + (music[i] >> 1);
}

int main(void)
{
    static int16_t voice[SAMPLES], music[SAMPLES], output[SAMPLES];
    for (int i = 0; i < SAMPLES; i++) {
        voice[i] = i * 613;
        music[i] = i * i;
    }

    uint32_t checksum = 0;
    for (int block = 0; block < BLOCKS; block++) {
        mix(voice, music, 80 * block, output, SAMPLES);
        checksum = 31 * checksum + output[7 * block];
    }
    printf("mixed %d blocks, checksum %08lx\n", BLOCKS, (unsigned long)checksum);
    return 0;
}
