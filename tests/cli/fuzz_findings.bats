#!/usr/bin/env bats
# One test for each fault that generated programs have found.
load common

setup() {
    enter_test_folder
    compile_for bare.a32 -O1 "$PROGRAMS/fuzz/findings.c" -o findings.elf
}

@test "--auto does not speak of a region that its trial dropped" {
    binhls translate findings.elf --auto --call sum_rows -- 0x40000000 40
    jq -e '.regions == [] and ([.left_out[].reason]
        | length > 1 and any(contains("in simulation")) and all(startswith("[inside]") | not))' \
        findings.binhls/manifest.json
}

@test "a named loop is translated although its profile never goes round" {
    translate_regions findings.elf seldom_repeats --always-offload -- once
    run_checked findings.binhls --engine interpreter
}

@test "sp is known at an exit although it came from another hyperblock's value" {
    translate_regions findings.elf lowers_sp --always-offload
    run_checked findings.binhls --engine interpreter
}

@test "products wrap round in an optimised model too" {
    translate_regions findings.elf overflowing --always-offload
    unset BINHLS_QUICK_MODEL
    run_checked findings.binhls
    offloaded overflowing
}
