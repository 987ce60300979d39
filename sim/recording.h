/* What a program learns from outside, kept so that later runs learn the same: standard input,
 * which can be read only once, and the clock, which a faster program would read differently.
 * Whatever a run asks for beyond the recording is added to it. */
#pragma once

#include <glib.h>
#include <stdint.h>

typedef struct Recording Recording;

/* Takes standard input from a host file descriptor, when a program first asks for it. */
Recording *recording_new(int input);
void recording_free(Recording *recording);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Recording, recording_free)

/* Copies input from `offset` on. Returns the number of bytes, or a negated errno. */
gssize recording_read(Recording *recording, size_t offset, void *buffer, size_t size);

/* Reading number `index` of the clock, which is `now` if no earlier run made that many. */
uint64_t recording_clock(Recording *recording, size_t index, uint64_t now);

/* Reads unrecorded input as recording_read() would: until the buffer is full, so that a run does
 * not depend on how a pipe splits its data, but no more than a line from a terminal. */
gssize recording_read_live(int input, void *buffer, size_t size);
