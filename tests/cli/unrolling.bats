#!/usr/bin/env bats
# Pipelines that do several iterations at once: tests/programs/offload/unrolling.c.
load cases

setup_file() {
    # shellcheck disable=SC2046 # One build to a word.
    TRAINING=long-runs prepare_cases unrolling $(by_length linux.thumb2.O2 "$(echo linux.{a32,thumb2}.O{s,2})")
}

is_unrolled() {
    jq -e --arg name "loop_$2" \
        '[.regions[] | select(.name | startswith($name)).loops[].unrolled] | max >= 2' \
        "$1/manifest.json"
}

faults_as_in_software() {
    run -139 binhls run "$1/original.elf" -- overrun
    run -139 binhls run "$1" --check --stats stats.json -- overrun
    offloaded loop_dot
}

@test "loops that leave ports idle are unrolled" {
    for name in dot copy fill scan twice; do
        is_unrolled "$BATS_FILE_TMPDIR/linux.thumb2.O2.binhls" "$name"
    done
}

@test "an unrolled loop can end in any of its iterations" {
    check_case every-count dot fill
}

@test "its iterations keep their order where arrays overlap" {
    check_case every-overlap copy
}

@test "a loop that is inlined twice is unrolled only where it is a pipeline" {
    check_case two-shapes twice
}

@test "the iterations that are not wanted touch nothing, and a wanted one still faults" {
    check_case page-end scan dot copy
    for_each_bundle faults_as_in_software
}

@test "a loop that would not fit unrolled is weighed as it is" {
    local program=$BATS_FILE_TMPDIR/linux.thumb2.O2.elf
    run -0 binhls translate "$program" --auto --set fabric.multipliers=1 --set fabric.luts=3000 \
        -o small.binhls -- long-runs
    grep 'loop_dot.* 1 multiplier$' <<<"$output"
}
