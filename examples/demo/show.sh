#!/usr/bin/env bash
# The demo's commands, each shown before it runs. kernel.elf is in the working directory.
set -euo pipefail

show() {
    printf '\n$ %s\n' "$*"
    "$@"
}

show binhls run kernel.elf
show binhls translate kernel.elf --region 0x8400
show binhls run kernel.binhls --check
show binhls synth kernel.binhls
