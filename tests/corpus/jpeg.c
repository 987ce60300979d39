/* libjpeg-turbo: compress a photograph at four qualities and decompress each result. */
#include "inputs.h"

#include <jpeglib.h>

enum { WIDTH = 128, HEIGHT = 96 };

static uint8_t photo[HEIGHT][WIDTH * 3], decoded[HEIGHT][WIDTH * 3], file[32 * 1024];

/* Linked with --wrap=fopen: the library finds no /proc/cpuinfo and so uses no NEON. */
FILE *__wrap_fopen(const char *path, const char *mode)
{
    (void)path, (void)mode;
    return NULL;
}

static void round_trip(int height, int quality)
{
    struct jpeg_error_mgr errors;
    struct jpeg_compress_struct c = {.err = jpeg_std_error(&errors)};
    struct jpeg_decompress_struct d = {.err = &errors};
    uint8_t *data = file;
    unsigned long size = sizeof file;

    jpeg_create_compress(&c);
    jpeg_mem_dest(&c, &data, &size);
    c.image_width = WIDTH;
    c.image_height = height;
    c.input_components = 3;
    c.in_color_space = JCS_RGB;
    jpeg_set_defaults(&c);
    jpeg_set_quality(&c, quality, TRUE);
    jpeg_start_compress(&c, TRUE);
    while (c.next_scanline < c.image_height)
        jpeg_write_scanlines(&c, &(JSAMPROW){photo[c.next_scanline]}, 1);
    jpeg_finish_compress(&c);
    jpeg_destroy_compress(&c);

    jpeg_create_decompress(&d);
    jpeg_mem_src(&d, data, size);
    CHECK(jpeg_read_header(&d, TRUE) == JPEG_HEADER_OK);
    jpeg_start_decompress(&d);
    while (d.output_scanline < d.output_height)
        jpeg_read_scanlines(&d, &(JSAMPROW){decoded[d.output_scanline]}, 1);
    jpeg_finish_decompress(&d);
    jpeg_destroy_decompress(&d);

    printf("quality %d size %lu file %08x pixels %08x\n", quality, size, checksum(data, size),
           checksum(decoded, sizeof decoded));
}

int main(int argc, char **argv)
{
    int height = configure(argc, argv, HEIGHT);
    make_photo((uint8_t *)photo, WIDTH, height);
    for (int quality = 45; quality <= 90; quality += 15)
        round_trip(height, quality);
    return 0;
}
