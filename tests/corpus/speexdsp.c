/* SpeexDSP: remove noise from 8 kHz speech, then resample it to 16 kHz. */
#include <speex/speex_preprocess.h>
#include <speex/speex_resampler.h>

#include "inputs.h"

/* Software floating point needs many more instructions for a frame. */
#ifdef __SOFTFP__
enum { FRAMES = 3 };
#else
enum { FRAMES = 36 };
#endif
enum { FRAME = 160, QUALITY = 3 };

static int16_t speech[FRAMES * FRAME], wideband[2 * FRAMES * FRAME];

int main(int argc, char **argv)
{
    int frames = configure(argc, argv, FRAMES);
    SpeexPreprocessState *denoiser = speex_preprocess_state_init(FRAME, 8000);
    SpeexResamplerState *resampler = speex_resampler_init(1, 8000, 16000, QUALITY, NULL);
    unsigned produced = 0;

    CHECK(denoiser && resampler);
    make_speech(speech, frames * FRAME);
    for (int16_t *frame = speech; frame < speech + frames * FRAME; frame += FRAME) {
        spx_uint32_t in = FRAME, out = 2 * FRAME;
        speex_preprocess_run(denoiser, frame);
        CHECK(speex_resampler_process_int(resampler, 0, frame, &in, wideband + produced, &out) ==
              RESAMPLER_ERR_SUCCESS);
        produced += out;
    }
    printf("denoise %08x\n", checksum(speech, sizeof speech));
    printf("resample %u %08x\n", produced, checksum(wideband, sizeof wideband));

    speex_resampler_destroy(resampler);
    speex_preprocess_state_destroy(denoiser);
    return 0;
}
