/* The scratchpad controller's registers, as byte offsets from its base. The runtime and the
 * simulator include this file, and the RTL's package is generated from it. */
#pragma once

/* Read. The bytes of scratchpad that there are. */
#define SPM_SIZE 0x00

/* Read. Linux answers this one itself: 1 while a signal handler has not returned, else 0. */
#define SPM_INTERRUPTED 0x04

/* Write. The copier moves so many bytes, a multiple of 4, between an address of external memory and
 * an offset in the scratchpad. Everything else waits until it has finished. */
#define SPM_COPY_ADDRESS 0x10
#define SPM_COPY_OFFSET 0x14
#define SPM_COPY_IN 0x18
#define SPM_COPY_OUT 0x1c

/* Write. The offset of the page table. It has a byte for each page of the paged code and then of
 * the paged stack: the number of the frame that holds it, or 0. */
#define SPM_TABLE 0x20

/* Read. The index in that table of the page that was last missing. */
#define SPM_FAULT 0x24

/* Write. The micro-TLB forgets the frame with this number. */
#define SPM_FORGET 0x28

/* Write. Empties the minicache. */
#define SPM_FLUSH 0x2c

/* Write. A start and then an end for each range of addresses, in multiples of the granule, or of
 * the page if it is paged. All are empty out of reset, and the first that holds an address counts.
 * The window shows the scratchpad from offset 0 on, and hides external memory from all but the
 * copier. So does the stack's range in a controller without an MMU. Code in no range goes through
 * the minicache, if there is one. */
#define SPM_RANGES 0x40
#define SPM_RANGE_WINDOW 0
#define SPM_RANGE_CODE 1
#define SPM_RANGE_STACK 2
#define SPM_RANGE_UNCACHED 3 /* and all that follow */
#define SPM_RANGE_COUNT 7

#define SPM_GRANULE_BYTES 64
#define SPM_PAGE_BYTES 256
#define SPM_MAX_PAGES 255
#define SPM_LINE_BYTES 32
#define SPM_WALK_CYCLES 2 /* that a miss in the micro-TLB adds */
#define SPM_MAX_BYTES 0x10000
#define SPM_REGISTER_BYTES 0x1000

/* Where the page-fault handler's own address space has its code, the window and the registers. */
#define SPM_SYSTEM_CODE 0xfff00000
#define SPM_SYSTEM_WINDOW 0xfff10000
#define SPM_SYSTEM_REGISTERS 0xfff20000
