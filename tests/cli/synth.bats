#!/usr/bin/env bats
# What synth and `run --netlist` refuse. shell_test.c checks the netlists themselves.
bats_require_minimum_version 1.5.0

setup() {
    binhls=$BATS_TEST_DIRNAME/../../build/binhls
    cd "$BATS_TEST_TMPDIR" || return
    echo 'int main(void) { return 0; }' | arm-none-eabi-gcc --specs=rdimon.specs -x c - -o empty.elf
}

@test "synth sends an ELF file to translate" {
    run -1 "$binhls" synth empty.elf
    [[ $output == *'not a bundle'*'binhls translate'* ]]
    [ "$(ls -A)" = empty.elf ]
}

@test "an ELF file has no netlist to run" {
    run -1 "$binhls" run empty.elf --netlist
    [[ $output == *'no circuit for --netlist'* ]]
}
