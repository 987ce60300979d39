/* Smooths a noisy signal again and again. Usage: smooth [SEED] */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

enum { SAMPLES = 1000, ROUNDS = 50 };

__attribute__((noipa)) void smooth(const int16_t *input, int16_t *output, int count)
{
    for (int i = 1; i < count - 1; i++)
        output[i] = (input[i - 1] + 2 * input[i] + input[i + 1]) >> 2;
}

int main(int argc, char **argv)
{
    static int16_t signal[2][SAMPLES];
    uint32_t noise = argc > 1 ? strtoul(argv[1], NULL, 0) : 1;
    for (int i = 0; i < SAMPLES; i++) {
        noise = 1664525 * noise + 1013904223;
        signal[0][i] = noise >> 20;
    }
    for (int round = 0; round < ROUNDS; round++)
        smooth(signal[round % 2], signal[1 - round % 2], SAMPLES);
    printf("the middle sample is %d\n", signal[ROUNDS % 2][SAMPLES / 2]);
    return 0;
}
