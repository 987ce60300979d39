#!/usr/bin/env bats
# Whole programs on Debian's prebuilt libraries.
# shellcheck disable=SC2016 # Dollars in single quotes are for jq.
load common

@test "each program prints what it should, within 5% of an independent count of cycles" {
    for program in "$CORPUS"/*.elf; do
        name=$(basename "$program" .elf)
        binhls run "$program" --stats stats.json | cmp - "$CORPUS/$name.expected"
        stats_hold '.cycles / $baseline - 1 | fabs <= 0.05' --argjson baseline \
            "$(awk -v name="$name" '$1 == name { print $2 }' "$BATS_TEST_DIRNAME/baselines.tsv")"
    done
}

# chooses_well NAME SPEEDUP: NAME.elf is profiled on a small input, and run on another.
chooses_well() {
    binhls translate "$1.elf" --auto -- 1 10
    jq -e '(.regions | map(.luts) | add) <= 80000 and (.left_out | length > 0) and
        all(.left_out[]; .share >= 0 and (.reason | test("^\\[[a-z-]+\\] .")))' \
        "$1.binhls/manifest.json"
    binhls run "$1.elf" --stats software.json -- 7 12
    run_checked "$1.binhls" -- 7 12
    stats_hold '$software[0].cycles / .cycles >= $speedup' --slurpfile software software.json \
        --argjson speedup "$2"
    runs_without_accelerator "$1.binhls"
}

@test "--auto speeds up a program on an input that it has not seen" {
    cp "$CORPUS/zsum.armhf.elf" zsum.elf
    chooses_well zsum 3
    passes_lint zsum.binhls
}

@test "--auto speeds up a stripped program" {
    arm-none-eabi-strip "$CORPUS/gsm.armel.elf" -o gsm.elf
    chooses_well gsm 3
}

@test "--auto leaves a program unchanged if nothing is worth moving" {
    echo 'void _start(void) { __asm__("mov r0, #0; mov r7, #1; svc 0"); }' |
        compile_for linux.a32 -nostdlib -x c - -o idle.elf
    run -0 binhls translate idle.elf --auto
    [[ $output == *'nothing is worth moving'* ]]
    cmp idle.elf idle.binhls/program.elf
    binhls run idle.binhls --check
}
