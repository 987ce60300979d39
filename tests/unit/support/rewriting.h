/* For testing the rewriter by itself, with hand-written offloads. Any failure fails the test. */
#pragma once

#include "tests/unit/support/guest.h"
#include "translator/rewrite/rewrite.h"

#define BARE_METAL "arm-none-eabi-gcc --specs=rdimon.specs "
#define ARMEL "arm-linux-gnueabi-gcc "
#define ARMHF "arm-linux-gnueabihf-gcc "
#define CLANG "clang --target=arm-linux-gnueabihf -fuse-ld=lld "

/* A test whose state is a text, such as a compiler's command line. */
#define WITH(function, text)                                                                       \
    {                                                                                              \
#function ": " text, function, NULL, NULL, text                                            \
    }

enum { TEST_IDENTITY = 0x1badcafe };

GArray *offloads_new(void);

/* Adds one with the given body for its dependence test, and one exit, at its entry. */
Offload *offloads_add(GArray *offloads, CodeAddress entry, const char *test);

/* The header of a function's first loop. */
CodeAddress loop_in(Code *code, const char *function);

/* For the default platform. */
Rewritten *rewrite_or_fail(Code *code, const GArray *offloads);

/* Runs a command line in which the word IN is a file that holds `input`. Returns the file OUT or,
 * if the line has no such word, what the command printed. */
GBytes *tool_output(const char *command, GBytes *input);

/* A MachineWatcher that increments an unsigned. */
void count_visit(void *counter, Machine *machine, uint32_t address);
