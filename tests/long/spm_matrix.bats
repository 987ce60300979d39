#!/usr/bin/env bats
# The corpus and the kernels keep their output in every mode of spm, from 1 KB to 16 KB. Each program
# takes every size and every mode once, and the pairing turns from one program to the next.
load ../cli/common

MODES=("--mode static" "--mode paged" "--mode mmu" "--buffer 256 --page-all" "--code-only")

# keeps_output TURN ELF 'TRAINING ARGS' 'OTHER ARGS'
# shellcheck disable=SC2086 # Modes and arguments are several words.
keeps_output() {
    local i
    emulate "$2" $4 >expected.txt
    for i in 0 1 2 3 4; do
        echo "$2, $((1 << i))K, ${MODES[(i + $1) % 5]}"
        binhls spm "$2" --size "$((1 << i))K" ${MODES[(i + $1) % 5]} --platform no-dcache -q \
            -o placed.binhls -- $3 2>warnings.txt
        diff /dev/null warnings.txt
        binhls run placed.binhls -q --no-compare --stats stats.json -- $4 | diff expected.txt -
        stats_hold '.scratchpad.fetches > 0'
    done
}

@test "the corpus, half of it stripped, on another input than the profiled one" {
    local program turn=0
    for program in "$CORPUS"/*.elf; do
        if ((turn % 4 < 2)); then
            arm-none-eabi-strip "$program" -o stripped.elf
            program=stripped.elf
        fi
        keeps_output $((turn++)) "$program" "1 3" "7 5"
    done
    ((turn == 14))
}

@test "the kernels" {
    local name turn=0
    for name in paper.{bare.a32.O2,bare.thumb2.Os,linux.a32.O0,linux.thumb2.O2} \
        other.{bare.thumb2.O2,linux.a32.Os} float.{bare.vfp.O2,linux.a32.O2}; do
        keeps_output $((turn++)) "$(kernel_program "$name.quick")" "" ""
    done
}
