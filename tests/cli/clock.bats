#!/usr/bin/env bats
# translate --clock: circuits for another rate than 50 MHz.
load common

setup_file() {
    compile_for bare.thumb2 -O2 "$PROGRAMS/offload/fast_clock.c" -o "$BATS_FILE_TMPDIR/app.elf"
}

setup() {
    enter_test_folder
    cp "$BATS_FILE_TMPDIR/app.elf" .
    sed 's/^hz = .*/hz = 62500000/' "$ROOT/netlists/boards/ulx3s-45f.ini" >fast.ini
}

translate_both() {
    translate_regions app.elf multiply scramble --always-offload --quiet "$@"
}

# scheduled_for MHZ: by the manifest of app.binhls.
scheduled_for() {
    grep -Fq "logic_mhz = $1\\n" app.binhls/manifest.json
}

@test "at 100 MHz, products take two steps and the shell has a relay, with the same results" {
    translate_both --clock 100
    scheduled_for 100
    grep -q _partial11 app.binhls/regions/*/template.sv
    grep -q shell_relay app.binhls/rtl/accelerator.sv
    passes_lint app.binhls
    run_checked app.binhls
    offloaded multiply scramble
    run_checked app.binhls --stall-seed 1 --state-seed 1
    offloaded multiply scramble
}

@test "the default is 50 MHz, with neither of those" {
    translate_both --clock 50 -o named.binhls
    translate_both
    diff -r -x steps -x manifest.json app.binhls named.binhls
    run -1 grep -e _partial -e shell_relay app.binhls/regions/*/template.sv app.binhls/rtl/accelerator.sv
}

@test "the clock is part of the plan, and outweighs the platform's" {
    translate_both --clock 100 --set fabric.logic_mhz=20
    scheduled_for 100
    binhls heap -q app.binhls --allocator tlsf --platform default
    scheduled_for 100
}

@test "a board raises the clock to its own, and never lowers it" {
    binhls translate -q app.elf --auto --max-cycles 1 --board fast.ini
    scheduled_for 63
    binhls translate -q app.elf --auto --max-cycles 1 --board icebreaker
    scheduled_for 50
    binhls translate -q app.elf --auto --max-cycles 1 --board fast.ini --clock 80
    scheduled_for 80
    refused '*board fast runs at 63 MHz, which is more than --clock allows' \
        binhls translate app.elf --auto --board fast.ini --clock 50
}

@test "a wrong clock is wrong usage" {
    for clock in 0 401 -50 62.5 fast ''; do
        run -2 translate_both --clock "$clock"
        [[ $output == *'--clock takes a whole number from 1 to 400'* ]]
    done
    run -2 translate_both --clock 100 --target veal
    [[ $output == *'the loop accelerator is a fixed design'* && ! -e app.binhls ]]
}
