#!/usr/bin/env bash
# Speeds up a filter in firmware, and boots the patched flash image. Works in the working directory.
#
# Usage: run.sh [GCC OPTIONS]    by default -mcpu=cortex-m3
set -euo pipefail
here=${0%/*}
set -x

arm-none-eabi-gcc -O2 -g -mcpu=cortex-m3 "$@" -nostartfiles -T "$here/chip.ld" \
    "$here/board.c" "$here/filter.c" -o firmware.elf
binhls loops firmware.elf --platform "$here/chip.ini" --profile
binhls translate firmware.elf --platform "$here/chip.ini" --region filter
arm-none-eabi-objcopy -O binary firmware.binhls/program.elf firmware.bin
arm-none-eabi-objcopy -O ihex firmware.binhls/program.elf firmware.hex
binhls run firmware.binhls --flash firmware.bin --check --stats stats.json
