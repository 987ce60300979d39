#!/usr/bin/env bats
# What --auto takes for the loop accelerator, on a program whose trials are too long for `make test`.
load ../cli/common

@test "a loop that loses through stalls of its own is dropped" {
    binhls translate "$ROOT/build/corpus/gsm.armhf.elf" --auto --target veal -o gsm.binhls
    binhls run gsm.binhls --check --stats stats.json
    stats_hold '.original_cycles >= 1.1 * .cycles'
}
