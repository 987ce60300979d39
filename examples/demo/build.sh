#!/usr/bin/env bash
# Builds kernel.c so that the loop of mix() starts at 0x8400.
#
# Usage: build.sh OUTPUT.elf
set -euo pipefail

readonly loop=0x8400 source=${0%/*}/kernel.c output=$1

link_at() {
    arm-none-eabi-gcc --specs=rdimon.specs -mcpu=arm926ej-s -O2 -g -Wall -Wextra -Werror \
        "-Wl,-Ttext=$(printf %x "$1")" -o "$output" "$source"
}

# The loop starts where the function's only bne goes.
loop_address() {
    arm-none-eabi-objdump --disassemble=mix --no-show-raw-insn "$output" |
        awk '$2 == "bne" { print "0x" $3 }'
}

link_at "$loop"
link_at $((loop - ($(loop_address) - loop)))
if [[ $(loop_address) != "$loop" ]]; then
    echo "$0: the loop is at $(loop_address), not at $loop" >&2
    rm "$output"
    exit 1
fi
