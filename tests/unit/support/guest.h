/* Builds small ARM programs and runs them in the simulator. Any failure fails the test. */
#pragma once

#include "common/process.h"
#include "sim/machine.h"
#include "tests/unit/support/testing.h"

#define GUEST_ARMEL "arm-linux-gnueabi-gcc -O2"
#define GUEST_ARMHF "arm-linux-gnueabihf-gcc -O2"
#define GUEST_LIST(...) ((char *[]){__VA_ARGS__, NULL})

Image *open_or_fail(GBytes *elf);

/* `command` is a compiler with its flags and inputs. With `flash`, also gives the raw image. */
Image *guest_build(const char *command, GBytes **flash);

/* A bare-metal program. `setup` runs first; the labels `from` and `to` surround `code`; then it
 * exits. sp and r8 point to a cache line at `data`, with 64 KB of zeros on either side. */
Image *guest_assemble(const char *mode, const char *setup, const char *code);

uint32_t guest_symbol(const Image *image, const char *name);

typedef struct {
    Machine *machine;
    MachineResult result;
    char *output; /* of a rehearsal */
} Guest;

/* On the default platform with `settings`, which may be NULL. */
Guest guest_load(const Image *image, char *const *settings, MachineOptions options);
void guest_finish(Guest *guest);

/* Both steps, as a rehearsal. */
Guest guest_rehearse(const Image *image, MachineOptions options);

void guest_clear(Guest *guest);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Guest, guest_clear)
