#include "sim/recording.h"

#include "common/array.h"

#include <errno.h>
#include <poll.h>
#include <stdbool.h>
#include <string.h>
#include <unistd.h>

enum { MAX_INPUT_BYTES = 1 << 30 };

struct Recording {
    int descriptor;
    GByteArray *input;
    bool ended;
    GArray *clock; /* uint64_t */
};

Recording *recording_new(int input)
{
    Recording *recording = g_new(Recording, 1);
    *recording = (Recording){input, g_byte_array_new(), false, ARRAY_OF(uint64_t)};
    return recording;
}

void recording_free(Recording *recording)
{
    g_byte_array_unref(recording->input);
    g_array_unref(recording->clock);
    g_free(recording);
}

gssize recording_read_live(int input, void *buffer, size_t size)
{
    size_t done = 0;
    while (done < size) {
        /* Unlike read(), poll() is never restarted, so Ctrl-C ends the wait. */
        struct pollfd wanted = {.fd = input, .events = POLLIN};
        gssize count =
            poll(&wanted, 1, -1) < 0 ? -1 : read(input, (char *)buffer + done, size - done);
        if (count < 0 && !done)
            return -errno;
        done += MAX(count, 0);
        if (count <= 0 || isatty(input))
            break;
    }
    return (gssize)done;
}

gssize recording_read(Recording *recording, size_t offset, void *buffer, size_t size)
{
    GByteArray *input = recording->input;
    size_t known = input->len;
    bool waits_for_line = offset < known && isatty(recording->descriptor);
    if (offset + size > known && !recording->ended && !waits_for_line) {
        if (offset + size > MAX_INPUT_BYTES)
            return -EFBIG;
        g_byte_array_set_size(input, offset + size);
        gssize count =
            recording_read_live(recording->descriptor, input->data + known, input->len - known);
        g_byte_array_set_size(input, known + MAX(count, 0));
        if (count < 0)
            return count;
        recording->ended = count == 0;
    }
    size = MIN(size, input->len - offset);
    if (size)
        memcpy(buffer, input->data + offset, size);
    return (gssize)size;
}

uint64_t recording_clock(Recording *recording, size_t index, uint64_t now)
{
    if (index == recording->clock->len)
        g_array_append_val(recording->clock, now);
    return *AT(recording->clock, uint64_t, index);
}
