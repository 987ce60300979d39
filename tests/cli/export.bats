#!/usr/bin/env bats
# export, and the IP that it writes.
load common

setup_file() {
    cd "$BATS_FILE_TMPDIR" || return
    compile_for bare.thumb2 -O2 "$PROGRAMS/board/loops.c" -o loops.elf
    translate_regions loops.elf add mix_records tally scatter find wander --always-offload
    binhls export loops.binhls -o 'the IP' >output.txt
}

setup() {
    enter_test_folder
    cp -r "$BATS_FILE_TMPDIR"/* .
}

# The cache has only eight lines, so that it evicts some during a run.
@test "the IP passes against cocotbext-axi" {
    cd 'the IP'
    "$ROOT/tests/axi/run" 1 -GCACHE_BYTES=256
}

@test "the test bench passes, and notices a wrong byte, a stray one and a wrong status" {
    cd 'the IP'
    run -0 env MAKEFLAGS='OPT_FAST=-O0 OPT_GLOBAL=-O0' make
    [[ $output == *'passed: 5 offloads'* ]]

    ulimit -c 0
    fails_with() {
        awk "$1 { print }" test/offloads.txt >changed.txt
        run ! test/bench +offloads=changed.txt
        [[ $output == *"$2"* ]]
    }
    # shellcheck disable=SC2016 # awk expands these.
    {
        fails_with '$5 == "f" { $4 = 1 }' 'region 0 left'
        fails_with '$5 == "f" { $5 = 7 }' 'a stray byte'
        fails_with '$1 == "run" { $5 = 100 }' 'region 0 ended with'
    }
}

@test "the folder holds the program, its registers and its memory map, the same each time" {
    grep -E 'add\+0x[0-9a-f]+ +2$' output.txt
    grep -E 'wander\+0x[0-9a-f]+ +0$' output.txt
    cmp loops.binhls/program.elf 'the IP/software/program.elf'
    echo '_Static_assert(ACCELERATOR_BASE + ACCELERATOR_STATUS == 0xb0000004, "");' |
        arm-none-eabi-gcc -fsyntax-only -include 'the IP/software/accelerator.h' -x c -
    grep -F '| 0x08000000 | 0x08ffffff | read |' 'the IP/README.md'
    mkdir again
    binhls export loops.binhls -o again/ --json | jq -e '[.regions[].offloads] | add == 5'
    diff -r 'the IP' again
}

@test "export replaces nothing" {
    refused '*the IP is in the way*' binhls export loops.binhls -o 'the IP'
    refused '*output.txt is in the way*' binhls export loops.binhls -o output.txt
    refused '*cannot write missing/ip*' binhls export loops.binhls -o missing/ip
    run -2 binhls export loops.binhls
}

@test "an empty folder takes an export through a link, but not as the working directory" {
    mkdir empty
    ln -s empty link
    refused '*working directory; *-o' env -C empty binhls export ../loops.binhls -o .
    binhls export loops.binhls -o link
    [[ -L link ]]
    diff -r 'the IP/rtl' empty/rtl
}

@test "export refuses an ELF file, a Linux program, and a run without offloads" {
    refused '*not a bundle*' binhls export loops.elf -o ip
    refused '*no region ran*' binhls export loops.binhls -o ip -- idle
    compile_for linux.thumb2 -O2 "$PROGRAMS/board/loops.c" -o linux.elf
    translate_regions linux.elf wander
    refused '*Linux program*bare-metal*' binhls export linux.binhls -o ip
}
