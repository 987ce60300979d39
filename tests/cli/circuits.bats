#!/usr/bin/env bats
# Pipelines fill, drain and stall: tests/programs/offload/circuits.c.
load cases

setup_file() {
    # shellcheck disable=SC2046 # One build to a word.
    prepare_cases circuits $(by_length 'bare.thumb2.O2 linux.a32.Os' "$ALL_BUILDS")
}

survives_stalls() {
    local seed
    for seed in $(seq 11 "$(by_length 13 30)"); do
        run_checked "$1" --stall-seed "$seed" -- all
    done
}

ignores_initial_state() {
    run_checked "$1" -- all
    mv stats.json from-zero.json
    run_checked "$1" --state-seed 7 -- all
    cmp stats.json from-zero.json
}

@test "trip counts run from 0 to past the pipeline's depth, in loops and in nests" {
    check_case trip-counts deep nest rectangle
}

@test "exits are taken with work in flight" {
    check_case exits late_exits
}

@test "entries come back to back, also to loops that only store" {
    check_case back-to-back fill fill_some deep
}

@test "accesses compete for the ports while a divider stalls the pipeline" {
    check_case contention crowded
}

@test "no pattern of stalls changes a result or deadlocks" {
    for_each_bundle survives_stalls
}

@test "the circuits' initial state changes no result and no cycle" {
    for_each_bundle ignores_initial_state
}

@test "the graph interpreter agrees" {
    for_each_bundle run_checked --engine interpreter -- all
}

@test "a slower fabric changes no result" {
    for_each_bundle run_checked --set fabric.clock_divider=4 -- all
}

@test "a column of a wide table is not fetched so far ahead that its stores miss again" {
    compile_for bare.a32 -O2 "$PROGRAMS/offload/column.c" -o column.elf
    translate_regions column.elf mark
    binhls run column.binhls --check --stats stats.json
    offloaded mark
    stats_hold '.cycles < .original_cycles'
}
