#!/usr/bin/env bats
# Floating point on the loop accelerator: tests/programs/offload/veal_floats.c.
load cases

setup_file() {
    # shellcheck disable=SC2046 # One build to a word.
    HARDWARE=veal prepare_cases veal_floats linux.thumb2.O2 linux.a32.O2 $(by_length '' 'linux.thumb2.Os bare.thumb2.O2')
}

setup() {
    enter_test_folder
    VFP=$BATS_FILE_TMPDIR/linux.thumb2.O2
}

# interval_is FUNCTION STEPS: in the build for VFP.
interval_is() {
    jq -e --arg name "$1" --argjson steps "$2" \
        '.regions[] | select(.name | startswith($name)) | .loops[0].initiation_interval == $steps' \
        "$VFP.binhls/manifest.json"
}

@test "saxpy takes a step for each iteration, and a sum of doubles only its adder's latency" {
    check_case sums saxpy dot
    interval_is loop_saxpy 1
    interval_is loop_dot 4
}

@test "each operation keeps its result and its exceptions, in both precisions" {
    check_case operations singles doubles
    case_holds "$VFP.binhls" fused fused
}

@test "neither a dropped iteration nor a branch that is not taken raises an exception" {
    check_case unwanted until
}

@test "a bound, a step or a stride that comes out of a conversion is left to the units" {
    check_case paces float_bound float_step float_stride
}

@test "the phases of a split loop all gather their exceptions" {
    case_holds "$VFP.binhls" too-large wide
    grep 'phase 2 of' "$VFP.binhls/manifest.json"
}

@test "the same program runs on one unit, and stays in software on none" {
    run_checked "$VFP.binhls" --set veal.float_units=1 --set veal.float_registers=6 -- all
    offloaded loop_saxpy loop_dot loop_singles
    binhls run "$VFP.binhls" --check --no-compare --stats stats.json --set veal.float_units=0 -- all |
        diff expected.txt -
    stats_hold 'all(.regions[]; .offloads == 0) and any(.regions[]; .mappings == 1)'
}

@test "what the floating-point units cannot do is refused" {
    refused '*refused \[does-not-fit\] it has floating point, and veal.float_units is 0*' \
        binhls translate "$VFP.elf" --target veal --region loop_saxpy --set veal.float_units=0
    refused '*refused \[does-not-fit\] it has a fused multiply-add under a condition*' \
        binhls translate "$VFP.elf" --target veal --region seldom_fused
    refused '*refused \[does-not-fit\] it reads or clears the floating-point exceptions*' \
        binhls translate "$VFP.elf" --target veal --region watch_exceptions
}
