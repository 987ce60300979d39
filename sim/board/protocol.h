/* The serial link between binhls and the board design; docs/link.md explains it. The RTL's package
 * is generated from this file. */
#pragma once

/* Frames. A flag or an escape inside one is sent as an escape and the byte with a bit flipped. */
#define LINK_FLAG 0x7e
#define LINK_ESCAPE 0x7d
#define LINK_ESCAPE_FLIP 0x20
#define LINK_FRAME_BYTES 248 /* at most, with the header and the CRC */

/* A frame's first byte. */
#define LINK_OPEN 0x01       /* resets the accelerator and the cache, and starts a session */
#define LINK_NO_SESSION 0x02 /* the board's answer to anything else after its own reset */
#define LINK_NUMBERED 0x80   /* with one more than the last frame's low seven bits */

/* A command is 16 bits: a register's offset, and this if a word to write follows. Offsets below
 * LINK_VERSION are the accelerator's. */
#define LINK_WRITE 0x8000

/* Read. */
#define LINK_VERSION 0x1000
#define LINK_THIS_VERSION 0xb1150001

/* Read. Waits up to LINK_EVENT_WAIT cycles for one of these bits. The rest is a line's address. */
#define LINK_EVENT 0x1004
#define LINK_EVENT_WAIT 2048
#define LINK_EVENT_FETCH 0x1
#define LINK_EVENT_EVICT 0x2
#define LINK_EVENT_SETTLED 0x4 /* no region runs, and every line has been written back */
#define LINK_LINE_BYTES 32

/* Read. Since the session began: the cycles in which a region ran, but for those spent waiting for
 * the link, and its steps. */
#define LINK_CYCLES 0x1008
#define LINK_STEPS 0x100c

/* Write: the next word of the line to fetch. Read: the next word of the line to evict. */
#define LINK_BEAT 0x1010

/* Read. Which bytes of the word that LINK_BEAT will give were stored to. */
#define LINK_DIRTY 0x1014

/* Write. Ends the fetch or the eviction, and gives a fetched line its rights. */
#define LINK_DONE 0x1018
#define LINK_DONE_READABLE 0x1
#define LINK_DONE_WRITABLE 0x2

/* Read, one word for each 32 of the switches that a bitstream sets. */
#define LINK_SWITCHES 0x1400
