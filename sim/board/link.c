/* The host speaks first, and repeats a frame until it has the reply. The board answers a repeated
 * frame from memory, so that it does no harm to repeat one too soon. */
#include "sim/board/link.h"

#include "sim/board/serial.h"

#include <unistd.h>

enum { CRC_BYTES = 4, MOST_READS = (LINK_FRAME_BYTES - 1 - CRC_BYTES) / 4 };

/* In microseconds. A USB adapter may hold a reply back for 16 ms. */
enum { LEAST_TIMEOUT = 40 * 1000, MOST_TIMEOUT = 2 * G_USEC_PER_SEC };

/* The board is given up only when both have run out. */
enum { PATIENCE_SECONDS = 10, PATIENCE_TRIES = 10 };

typedef struct {
    uint8_t bytes[LINK_FRAME_BYTES];
    unsigned size;
} Frame;

struct Link {
    char *path;
    int port;
    int64_t timeout;

    Frame request;
    uint32_t *reads[MOST_READS];
    unsigned read_count;

    Frame incoming;
    bool escaped;
    bool heard; /* any byte, since the request was first sent */
};

typedef enum { NO_REPLY, REPLIED, FAILED } Outcome;

/* The CRC-32 of Ethernet. */
static uint32_t crc_of(const uint8_t *bytes, unsigned size)
{
    uint32_t crc = UINT32_MAX;
    for (unsigned bit = 0; bit < 8 * size; bit++)
        crc = crc >> 1 ^ ((crc ^ bytes[bit / 8] >> bit % 8) & 1 ? 0xedb88320 : 0);
    return ~crc;
}

static void append(Frame *frame, uint32_t number, unsigned bytes)
{
    g_assert(frame->size + bytes <= LINK_FRAME_BYTES);
    for (unsigned i = 0; i < bytes; i++)
        frame->bytes[frame->size++] = number >> 8 * i;
}

static uint32_t word_at(const Frame *frame, unsigned offset)
{
    uint32_t word;
    memcpy(&word, frame->bytes + offset, sizeof word);
    return GUINT32_FROM_LE(word);
}

void link_write(Link *link, uint32_t offset, uint32_t value)
{
    append(&link->request, LINK_WRITE | offset, 2);
    append(&link->request, value, 4);
}

void link_read(Link *link, uint32_t offset, uint32_t *value)
{
    g_assert(link->read_count < MOST_READS);
    append(&link->request, offset, 2);
    link->reads[link->read_count++] = value;
}

static bool send_request(const Link *link, int64_t deadline, GError **error)
{
    uint8_t line[2 * LINK_FRAME_BYTES + 2] = {LINK_FLAG};
    size_t size = 1;
    for (unsigned i = 0; i < link->request.size; i++) {
        uint8_t byte = link->request.bytes[i];
        bool special = byte == LINK_FLAG || byte == LINK_ESCAPE;
        if (special)
            line[size++] = LINK_ESCAPE;
        line[size++] = special ? byte ^ LINK_ESCAPE_FLIP : byte;
    }
    line[size++] = LINK_FLAG;
    return serial_send(link->port, line, size, deadline, error);
}

static Outcome take_frame(Link *link, const Frame *frame, GError **error)
{
    if (frame->size <= CRC_BYTES ||
        crc_of(frame->bytes, frame->size - CRC_BYTES) != word_at(frame, frame->size - CRC_BYTES))
        return NO_REPLY;
    uint8_t asked = link->request.bytes[0];
    if (frame->bytes[0] == LINK_NO_SESSION && asked != LINK_OPEN) {
        fail(error, "the board was reset; check its power, and run again");
        return FAILED;
    }
    if (frame->bytes[0] != asked || frame->size != 1 + 4 * link->read_count + CRC_BYTES)
        return NO_REPLY;
    for (unsigned i = 0; i < link->read_count; i++)
        *link->reads[i] = word_at(frame, 1 + 4 * i);
    return REPLIED;
}

static Outcome take_byte(Link *link, uint8_t byte, GError **error)
{
    Frame *frame = &link->incoming;
    Outcome outcome = NO_REPLY;
    if (byte == LINK_FLAG) {
        outcome = take_frame(link, frame, error);
        frame->size = 0;
    } else if (byte != LINK_ESCAPE && frame->size < LINK_FRAME_BYTES) {
        append(frame, link->escaped ? byte ^ LINK_ESCAPE_FLIP : byte, 1);
    }
    link->escaped = byte == LINK_ESCAPE;
    link->heard = true;
    return outcome;
}

/* Whatever follows the reply can only be a copy of it, and is dropped. */
static Outcome try_request(Link *link, GError **error)
{
    int64_t deadline = g_get_monotonic_time() + link->timeout;
    if (!send_request(link, deadline, error))
        return FAILED;
    uint8_t bytes[LINK_FRAME_BYTES];
    ssize_t count;
    while ((count = serial_receive(link->port, bytes, sizeof bytes, deadline, error)) > 0) {
        for (ssize_t i = 0; i < count; i++) {
            Outcome outcome = take_byte(link, bytes[i], error);
            if (outcome != NO_REPLY)
                return outcome;
        }
    }
    return count < 0 ? FAILED : NO_REPLY;
}

static bool give_up(const Link *link, GError **error)
{
    const char *advice = "check its cable";
    if (link->request.bytes[0] == LINK_OPEN)
        advice = "check the port, and load the board with `binhls program`";
    return fail(error, "the board has sent %s for %d seconds; %s",
                link->heard ? "nothing that makes sense" : "nothing", PATIENCE_SECONDS, advice);
}

/* Karn's algorithm: the timeout doubles with each repetition, and only a reply to a frame that was
 * sent once tells how long replies take. Patience is counted in timeouts, not by the clock, so that
 * it outlasts a suspended process. */
static bool exchange(Link *link, GError **error)
{
    link->heard = false;
    int64_t waited = 0;
    for (int tries = 0; tries < PATIENCE_TRIES || waited / G_USEC_PER_SEC < PATIENCE_SECONDS;
         tries++) {
        int64_t start = g_get_monotonic_time();
        Outcome outcome = try_request(link, error);
        int64_t taken = g_get_monotonic_time() - start;
        if (outcome == REPLIED && tries == 0)
            link->timeout = MIN(LEAST_TIMEOUT + 4 * taken, MOST_TIMEOUT);
        if (outcome != NO_REPLY)
            return outcome == REPLIED;
        waited += link->timeout;
        link->timeout = MIN(2 * link->timeout, MOST_TIMEOUT);
    }
    return give_up(link, error);
}

bool link_commit(Link *link, GError **error)
{
    Frame *request = &link->request;
    append(request, crc_of(request->bytes, request->size), CRC_BYTES);
    bool replied = exchange(link, error);
    if (!replied)
        g_prefix_error(error, "%s: ", link->path);
    request->bytes[0] = LINK_NUMBERED | (request->bytes[0] + 1);
    request->size = 1;
    link->read_count = 0;
    return replied;
}

Link *link_open(const char *path, uint64_t baud, GError **error)
{
    int port = serial_open(path, baud, error);
    if (port < 0)
        return NULL;
    g_autoptr(Link) link = g_new(Link, 1);
    *link = (Link){.path = g_strdup(path), .port = port, .timeout = LEAST_TIMEOUT};
    append(&link->request, LINK_OPEN, 1);
    return link_commit(link, error) ? g_steal_pointer(&link) : NULL;
}

void link_free(Link *link)
{
    if (!link)
        return;
    close(link->port);
    g_free(link->path);
    g_free(link);
}
