/* Reads and writes a board's registers over a serial port. Commands are gathered and then sent as
 * one frame, which the board carries out exactly once, whatever the line loses or garbles. */
#pragma once

#include "common/error.h"
#include "sim/board/protocol.h"

#include <stdint.h>

typedef struct Link Link;

/* Starts a session, which resets the accelerator on the board. */
Link *link_open(const char *path, uint64_t baud, GError **error);
void link_free(Link *link);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Link, link_free)

/* The commands between two commits, and their answers, have to fit in a frame. */
void link_write(Link *link, uint32_t offset, uint32_t value);
void link_read(Link *link, uint32_t offset, uint32_t *value);

/* Sends the commands, and fills in the values read. After a failure the link is of no more use. */
bool link_commit(Link *link, GError **error);
