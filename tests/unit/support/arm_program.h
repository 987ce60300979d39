/* Building and running ARM programs in tests. Any failure fails the test. */
#pragma once

#include "common/process.h"
#include "sim/machine.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

#define BARE_METAL "arm-none-eabi-gcc --specs=rdimon.specs "
#define ARMEL "arm-linux-gnueabi-gcc "
#define ARMHF "arm-linux-gnueabihf-gcc "

void assert_no_error(const GError *error);

/* Runs a command line that writes the file named by a word OUT, and may read `input` as IN. */
GBytes *tool_output(const char *command, GBytes *input);

/* `command` is a compiler with its options and sources. */
Image *program_build(const char *command);
Image *program_open(GBytes *elf);
CodeAddress program_symbol(const Image *image, const char *name);

const Platform *default_platform(void);

/* What the program prints. It has to exit with status 0. */
char *program_simulate(const Image *image, const Platform *platform, MachineOptions options);
char *program_emulate(const Image *image); /* under qemu-arm */
