#!/usr/bin/env bats
# The loop accelerator: tests/programs/offload/veal.c, and the kernels.
load cases

LOOPS=(figure_5 unrolled wide search scale histogram sum)
WITHOUT_CCA=(--set veal.ccas=0 --set veal.integer_units=3)
LARGE=(--set veal.ccas=2 --set veal.integer_units=4 --set veal.registers=32 --set veal.max_interval=32)

setup_file() {
    # shellcheck disable=SC2046 # One build to a word.
    HARDWARE=veal prepare_cases veal bare.a32.O2 linux.thumb2.O2.pie $(by_length '' 'bare.thumb2.Os linux.a32.O2')
}

# interval_of BUNDLE FUNCTION
interval_of() {
    jq --arg name "$2" '.regions[] | select(.name | startswith($name)) | .loops[]' "$1/manifest.json"
}

translate_again() {
    cp "$BATS_FILE_TMPDIR/bare.a32.O2.elf" again.elf
    translate_regions again.elf "${LOOPS[@]/#/loop_}" --target veal --always-offload --quiet "$@"
}

@test "the paper's figure 5 schedules at an interval of 4" {
    interval_of "$BATS_FILE_TMPDIR/bare.a32.O2.binhls" loop_figure_5 |
        jq -e '.initiation_interval == 4 and .limit == "a recurrence"'
}

@test "a loop with too many streams is rolled up or split" {
    check_case too-large unrolled wide
    interval_of "$BATS_FILE_TMPDIR/bare.a32.O2.binhls" loop_unrolled | grep 'rolled up 10 times'
    interval_of "$BATS_FILE_TMPDIR/bare.a32.O2.binhls" loop_wide | grep 'phase 2 of'
}

@test "a while-loop has side exits, a branch and a table" {
    check_case side-exits search
}

@test "arrays that overlap stay in software, and accesses that may meet keep their order" {
    check_case overlap scale histogram
    (($(total loop_scale offloads) < $(total loop_scale entries)))
}

# translate_nest BUILD CASE: the filter's outer loop, as that case shows it.
translate_nest() {
    cp "$BATS_FILE_TMPDIR/$1.elf" nest.elf
    translate_regions nest.elf "$(translatable_loops nest.elf nest_filter)" --target veal \
        --always-offload --quiet --profile -- "$2"
}

@test "an inner loop of a steady length is unrolled, and other lengths stay in software" {
    for build in bare.a32.O2 linux.thumb2.O2.pie; do
        translate_nest "$build" same-taps
        run_checked nest.binhls --stall-seed 1 -- same-taps
        (($(total nest_filter offloads) == $(total nest_filter entries)))
        run_checked nest.binhls -- other-taps
        (($(total nest_filter offloads) == 1))
    done
    run -1 translate_nest bare.a32.O2 other-taps
    [[ $output == *'refused [nest]'* ]]
}

@test "one patched program runs on three geometries" {
    bundle=$BATS_FILE_TMPDIR/bare.a32.O2.binhls
    run_checked "$bundle" -- all
    offloaded "${LOOPS[@]/#/loop_}"
    usual=$(total loop_wide hardware_cycles)
    run_checked "$bundle" "${WITHOUT_CCA[@]}" --stall-seed 3 -- all
    offloaded "${LOOPS[@]/#/loop_}"
    run_checked "$bundle" "${LARGE[@]}" -- all
    offloaded "${LOOPS[@]/#/loop_}"
    (($(total loop_wide hardware_cycles) < usual))
}

@test "a patched program runs where there is no accelerator" {
    bundle=$BATS_FILE_TMPDIR/linux.thumb2.O2.pie.binhls
    diff <(emulate "$bundle/original.elf" all) <(emulate "$bundle/program.elf" all)
}

@test "the code cache keeps the loops that were used last" {
    translate_again --set veal.code_cache=2
    run_checked again.binhls -- take-turns
    [[ "$(total loop_sum mappings) $(total loop_scale mappings)" == '1 3' ]]
    run_checked "$BATS_FILE_TMPDIR/bare.a32.O2.binhls" -- take-turns
    stats_hold 'all(.regions[]; .mappings <= 1)'
}

# translate_firmware OPTION...: it is linked for 8 KB of RAM, and its array takes 6.
translate_firmware() {
    arm-none-eabi-gcc -mcpu=cortex-m3 -O2 -Wall -Wextra -Werror -nostdlib \
        -T "$PROGRAMS/sim/firmware.ld" "$PROGRAMS/offload/tight_firmware.c" -o firmware.elf
    translate_regions firmware.elf loop_sum --target veal --hints none --always-offload --quiet "$@"
}

@test "the mapper spares firmware's data, its stack and its reserved register" {
    translate_firmware --set memory.ram=0x20000000+16K
    binhls run firmware.binhls --no-compare --stats stats.json
    offloaded loop_sum
    run -1 translate_firmware --set memory.ram=0x20000000+8K
    [[ $output == *'no RAM is known to be free'*--place-data* ]]
}

@test "each kind of hint is right, and saves the ARM some work" {
    before=1000000000
    for hints in none height static; do
        translate_again --hints "$hints"
        run_checked again.binhls -- all
        offloaded loop_search loop_scale loop_sum
        cost=$(total loop_search mapping_instructions)
        ((cost > 0 && cost < before))
        before=$cost
    done
}

# In Thumb at -O0, idct does not fit. The arrays of some kernels touch, which is too close for a loop
# with its test at the top.
@test "the kernels pass --check" {
    kernels=(wvec fir fir2dim n_complex_update mult32 sobel)
    for build in $(by_length linux.thumb2.O2 "$ALL_BUILDS"); do
        cp "$(kernel_program "paper.$build.quick")" paper.elf
        named=("${kernels[@]}")
        [[ $build == *.thumb2.O0 ]] || named+=(idct)
        translate_regions paper.elf "${named[@]}" --target veal --always-offload
        run_checked paper.binhls
        offloaded fir fir2dim sobel
        [[ $build != *.O2 ]] || offloaded "${named[@]}"
    done
}

@test "--auto moves a loop that repays its mapping" {
    binhls translate "$(kernel_program wvec.bare.a32.O2)" --auto --target veal -o wvec.binhls >report
    grep -E 'speedup [4-9]\.[0-9]+x' report
}

@test "--auto moves a nest whose inner loop is too short to pay, and maps it cheaply" {
    binhls translate "$(kernel_program fir.bare.a32.O2)" --auto --target veal -o fir.binhls >report
    grep -E 'speedup [3-9]\.[0-9]+x' report
    run binhls run fir.binhls --no-compare --max-cycles 500000 --stats stats.json
    operations=$(cat fir.binhls/regions/*/table.txt | grep ' = ' | grep -cvE 'constant|invariant')
    stats_hold "[.regions[].mapping_instructions] | add | . > 0 and . < 300 * $operations"
}

@test "generated programs keep their results" {
    "$ROOT/tests/fuzz/programs/fuzz.py" --jobs 1 --work work --target veal 0-39 --min-offloaded 30 \
        --rewrite '{binhls} translate {program} -o {bundle} --target veal {regions} --always-offload'
}

@test "a Thumb-1 stub may hold one of its ends twice" {
    "$ROOT/tests/fuzz/programs/fuzz.py" --work work --target veal 615
}

@test "the accelerator passes lint" {
    passes_lint "$BATS_FILE_TMPDIR/bare.a32.O2.binhls"
}

@test "what the loop accelerator cannot do is refused" {
    program=$BATS_FILE_TMPDIR/bare.a32.O2.elf
    refused '*refused \[does-not-fit\] it has too many streams*' \
        binhls translate "$program" --target veal --region loop_scale --set veal.load_streams=1 \
        --set veal.store_streams=1
    refused '*raise veal.load_generators or lower veal.load_streams*' \
        binhls translate "$program" --target veal --region loop_sum --set veal.load_streams=64
    run -2 binhls translate "$program" --region loop_sum --hints none
    [[ $output == *'--hints needs --target veal'* ]]
}
