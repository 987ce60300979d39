/* libgsm: encode speech with the GSM 06.10 full-rate codec and decode it again. */
#include <gsm.h>

#include "inputs.h"

enum { FRAMES = 50, FRAME_SAMPLES = 160 };

static int16_t speech[FRAMES * FRAME_SAMPLES], decoded[FRAMES * FRAME_SAMPLES];
static gsm_frame coded[FRAMES];

int main(int argc, char **argv)
{
    int frames = configure(argc, argv, FRAMES);
    gsm encoder = gsm_create(), decoder = gsm_create();

    CHECK(encoder && decoder);
    make_speech(speech, frames * FRAME_SAMPLES);

    for (int i = 0; i < frames; i++)
        gsm_encode(encoder, speech + i * FRAME_SAMPLES, coded[i]);
    printf("encode %08x\n", checksum(coded, sizeof coded));

    for (int i = 0; i < frames; i++)
        CHECK(gsm_decode(decoder, coded[i], decoded + i * FRAME_SAMPLES) == 0);
    printf("decode %08x\n", checksum(decoded, sizeof decoded));

    gsm_destroy(encoder);
    gsm_destroy(decoder);
    return 0;
}
