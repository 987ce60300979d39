/* A serial port in raw mode: eight data bits, no parity, one stop bit, no flow control. */
#pragma once

#include "common/error.h"

#include <stdint.h>

/* Returns a descriptor that no other binhls holds, or -1. */
int serial_open(const char *path, uint64_t baud, GError **error);

/* Deadlines are times of g_get_monotonic_time(). What cannot be sent by then is dropped. These fail
 * only if the port is gone. */
bool serial_send(int port, const uint8_t *bytes, size_t size, int64_t deadline, GError **error);

/* Returns how many bytes it has read, which is 0 at the deadline, or -1. */
ssize_t serial_receive(int port, uint8_t *bytes, size_t size, int64_t deadline, GError **error);
