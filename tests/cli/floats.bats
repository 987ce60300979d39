#!/usr/bin/env bats
# Floating point, by VFP and by the soft-float library: tests/programs/offload/floats.c.
load cases

VFP=linux.thumb2.O2
SOFT=linux.a32.O2

setup_file() {
    # shellcheck disable=SC2046 # One build to a word.
    prepare_cases floats $(by_length "$VFP $SOFT" "$ALL_BUILDS")
}

# region_file BUNDLE FUNCTION NAME: prints that file of the function's regions.
region_file() {
    jq -r --arg name "$2" '.regions[] | select(.name | split("+")[0] == $name) | .entry' \
        "$1/manifest.json" | while read -r entry; do
        cat "$1/regions/$(printf '0x%x' $((entry & ~1)))/$3"
    done
}

# operators BUNDLE FUNCTION: the floating-point operators of its graph, sorted, on one line.
operators() {
    region_file "$1" "$2" dataflow.txt | grep -oP '= \K(f[a-z]+|[su]tof)\.[48]' | sort | xargs
}

@test "every pairing of edge values keeps its result and its exceptions" {
    check_case edges singles doubles
}

@test "so do operands that round, cancel, underflow and overflow" {
    check_case sweep singles doubles
}

@test "a sum that the program's own library misrounds stays misrounded" {
    check_case misrounded doubles
}

@test "an operation that the program does not make raises no exception" {
    check_case unwanted until
}

@test "under another rounding mode, flushing or default NaNs, the entry stays in software" {
    run_checked "$BATS_FILE_TMPDIR/$VFP.binhls" -- modes
    [[ $(total loop_saxpy entries) == 4 && $(total loop_saxpy offloads) == 1 ]]
}

@test "interleaved sums are right when their results land on their operands" {
    check_case interleaved filter triangle
    for function in loop_filter loop_triangle; do
        [[ $(operators "$BATS_FILE_TMPDIR/$VFP.binhls" $function) =~ (f(add|sub).4 ){3} ]]
    done
}

@test "operators share a unit where the interval allows" {
    region_file "$BATS_FILE_TMPDIR/$VFP.binhls" loop_filter template.sv >filter.sv
    [[ $(grep -c '^  fpu_add ' filter.sv) == 1 && $(grep -c '^  fpu_multiply ' filter.sv) == 1 ]]
}

@test "regions can share one unit of each kind" {
    translate_regions "$BATS_FILE_TMPDIR/$VFP.elf" loop_{filter,saxpy,triangle} --shared-fpu \
        --always-offload --quiet -o shared.binhls
    [[ $(cat shared.binhls/rtl/accelerator.sv shared.binhls/regions/*/template.sv |
        grep -c '^  fpu_add ') == 1 ]]
    passes_lint shared.binhls
    case_holds shared.binhls interleaved filter triangle
    case_holds shared.binhls modes saxpy
}

@test "a clock too fast to chain anything changes no result" {
    translate_regions "$BATS_FILE_TMPDIR/$VFP.elf" loop_saxpy --shared-fpu --always-offload \
        --clock 200 --quiet -o fast.binhls
    case_holds fast.binhls modes saxpy
}

@test "a loop may save and restore FPSCR, and leaves when it changes the mode" {
    check_case environment holding
}

@test "a wrapper with a special case is not taken for the routine that it calls" {
    check_case impostors impostors
}

@test "a printf after the loop neither hides a routine nor fails the check" {
    check_case printed squares
    [[ $(operators "$BATS_FILE_TMPDIR/$SOFT.binhls" loop_squares) == fmul.4 ]]
}

@test "VFP code stays on the core in firmware that must run without VFP" {
    local abi
    for abi in soft softfp; do
        compile_for bare.a32 -O2 -mfpu=vfp -mfloat-abi=$abi "$PROGRAMS/offload/optional_vfp.c" -o $abi.elf
        translate_regions $abi.elf loop_modes --always-offload --quiet
        run_checked $abi.binhls --engine interpreter
    done
    [[ $(grep -l vmrs {soft,softfp}.binhls/regions/*/transfers.txt) == softfp.binhls/* ]]
}

@test "the graph interpreter agrees" {
    for_each_bundle run_checked --engine interpreter -- all
}

@test "the generated Verilog passes the linter" {
    passes_lint "$BATS_FILE_TMPDIR/$VFP.binhls"
}

@test "each library's routines are found in a stripped program, and match on many operands" {
    local build regions operator
    for build in 'linux.a32' 'bare.thumb2' 'bare.a32 -mcpu=cortex-m0 -mthumb'; do
        # shellcheck disable=SC2086 # A target and its options.
        compile_for $build -O2 -fno-strict-aliasing "$PROGRAMS"/offload/{floats,cases}.c -o soft.elf
        mapfile -t regions < <(arm-none-eabi-nm soft.elf |
            awk '$3 ~ /^loop_(singles|doubles)$/ { print "function:" $1 }')
        arm-none-eabi-strip soft.elf
        translate_regions soft.elf "${regions[@]}" --always-offload --quiet
        for operator in f{add,sub,mul,div,cmp,resize,tos}.{4,8} {s,u}tof.{4,8}; do
            grep -q "= $operator " soft.binhls/regions/*/dataflow.txt || fail "$build has no $operator"
        done
        binhls run soft.binhls --engine interpreter --no-compare --quiet -- "$(by_length sweep long-sweep)" >output.txt
        binhls run soft.elf --quiet -- "$(by_length sweep long-sweep)" | diff - output.txt
    done
}
