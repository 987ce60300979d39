#include "sim/board/serial.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <poll.h>
#include <sys/file.h>
#include <termios.h>
#include <unistd.h>

static const struct {
    uint64_t baud;
    speed_t speed;
} SPEEDS[] = {
    {115200, B115200},   {230400, B230400},   {460800, B460800},   {500000, B500000},
    {921600, B921600},   {1000000, B1000000}, {1500000, B1500000}, {2000000, B2000000},
    {2500000, B2500000}, {3000000, B3000000}, {4000000, B4000000},
};

static speed_t speed_for(uint64_t baud)
{
    for (unsigned i = 0; i < G_N_ELEMENTS(SPEEDS); i++)
        if (SPEEDS[i].baud == baud)
            return SPEEDS[i].speed;
    return B0;
}

static bool configure(int port, const char *path, uint64_t baud, GError **error)
{
    struct termios mode;
    if (tcgetattr(port, &mode) != 0)
        return fail(error, "%s is not a serial port; give the board's, such as /dev/ttyUSB0", path);
    if (flock(port, LOCK_EX | LOCK_NB) != 0)
        return fail(error, "another program is using %s; wait for it to end", path);

    cfmakeraw(&mode);
    mode.c_iflag &= ~(tcflag_t)IXOFF;
    mode.c_cflag = (mode.c_cflag & ~(tcflag_t)(CSTOPB | CRTSCTS)) | CLOCAL | CREAD;
    speed_t speed = speed_for(baud);
    if (speed == B0 || cfsetspeed(&mode, speed) != 0 || tcsetattr(port, TCSANOW, &mode) != 0)
        return fail(error,
                    "cannot set %s to %" PRIu64 " baud; give the board's file a standard rate, "
                    "such as 1000000",
                    path, baud);
    tcflush(port, TCIOFLUSH);
    return true;
}

int serial_open(const char *path, uint64_t baud, GError **error)
{
    int port = open(path, O_RDWR | O_NOCTTY | O_NONBLOCK | O_CLOEXEC);
    if (port < 0) {
        int cause = errno;
        fail(error, "cannot open %s: %s; %s", path, g_strerror(cause),
             cause == EACCES ? "join the group that owns it, which is usually dialout"
                             : "plug the board in, and look for its port in /dev/serial/by-id");
    } else if (!configure(port, path, baud, error)) {
        close(port);
        port = -1;
    }
    return port;
}

/* Returns false at the deadline. */
static bool wait_for(int port, short events, int64_t deadline)
{
    for (int64_t left; (left = deadline - g_get_monotonic_time()) > 0;)
        if (poll(&(struct pollfd){.fd = port, .events = events}, 1, (int)(left / 1000 + 1)) > 0)
            return true;
    return false;
}

/* Judges the result of a read or a write. */
static bool is_there(ssize_t count, GError **error)
{
    return count > 0 || (count < 0 && (errno == EAGAIN || errno == EINTR)) ||
           fail(error, "the port is gone; check the board's cable");
}

bool serial_send(int port, const uint8_t *bytes, size_t size, int64_t deadline, GError **error)
{
    for (size_t sent = 0; sent < size && wait_for(port, POLLOUT, deadline);) {
        ssize_t count = write(port, bytes + sent, size - sent);
        if (!is_there(count, error))
            return false;
        sent += (size_t)MAX(count, 0);
    }
    return true;
}

ssize_t serial_receive(int port, uint8_t *bytes, size_t size, int64_t deadline, GError **error)
{
    while (wait_for(port, POLLIN, deadline)) {
        ssize_t count = read(port, bytes, size);
        if (!is_there(count, error))
            return -1;
        if (count > 0)
            return count;
    }
    return 0;
}
