#!/usr/bin/env bats
# The rewriter's own test programs, here with a real circuit for each of their loops.
load common

# offloads_all NAME.elf FUNCTION...
offloads_all() {
    local addresses bundle=${1%.elf}.binhls
    mapfile -t addresses < <(translatable_loops "$@")
    translate_regions "$1" "${addresses[@]}" --always-offload
    run_checked "$bundle"
    passes_lint "$bundle"
}

@test "loops with a switch or two ways in, beside a growing heap" {
    for build in $(by_length 'linux.thumb2.O2 bare.a32.Os' "$ALL_BUILDS"); do
        compile_for "${build%.*}" "-${build##*.}" "$PROGRAMS/rewrite/loops.c" -o loops.elf
        offloads_all loops.elf cases two_ways_in fill_heap
        offloaded cases two_ways_in
    done
}

@test "a position-independent program whose stubs are out of a branch's reach" {
    compile_for pie.thumb2 -O2 -DBSS_BYTES=20000000 "$PROGRAMS/rewrite/loops.c" -o loops.elf
    offloads_all loops.elf cases two_ways_in
    offloaded cases two_ways_in
    runs_without_accelerator loops.binhls
}

@test "patches beside branch targets and in IT blocks" {
    compile_for linux.thumb2 -nostdlib "$PROGRAMS/rewrite/awkward.S" -o awkward.elf
    offloads_all awkward.elf
    stats_hold '[.regions[] | select(.offloads > 0)] | length >= 5'
    runs_without_accelerator awkward.binhls
}
