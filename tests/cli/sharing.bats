#!/usr/bin/env bats
# Smaller circuits: tests/programs/offload/sharing.c.
load cases

setup_file() {
    cd "$BATS_FILE_TMPDIR" || return
    local target
    for target in linux.thumb2 pie.thumb2 bare.a32; do
        compile_for "$target" -O2 -fno-strict-aliasing -fwrapv "$PROGRAMS/offload/sharing.c" \
            "$PROGRAMS/offload/cases.c" -o "$target.elf"
    done
}

setup() {
    enter_test_folder
    cp "$BATS_FILE_TMPDIR"/*.elf .
}

# build NAME OPTION...: writes NAME.binhls, of $TARGET.
build() {
    binhls translate "${TARGET:-linux.thumb2}.elf" --always-offload --quiet -o "$1.binhls" "${@:2}"
}

# estimate NAME KEY
estimate() {
    jq "[.regions[].$2] | add" "$1.binhls/manifest.json"
}

@test "products share multipliers where the fabric has too few, at any clock" {
    build own --region=loop_{products,phases}
    run -1 grep 'Shared multipliers' own.binhls/regions/*/template.sv
    for clock in 50 100; do
        build shared --region=loop_{products,phases} --set fabric.multipliers=3 --clock "$clock"
        for kind in narrow half_wide wide upper_signed upper_unsigned; do
            grep -q "assign ${kind}0_product" shared.binhls/regions/*/template.sv
        done
        ((3 * $(estimate shared multipliers) < $(estimate own multipliers)))
        passes_lint shared.binhls
        case_holds shared.binhls products products phases
    done
    grep -q wide0_partial shared.binhls/regions/*/template.sv
}

@test "a region takes no more multipliers than there are, and says when they limit it" {
    build shared --region=loop_products --set fabric.multipliers=22
    (($(estimate shared multipliers) <= 22))
    grep -q '"[0-9]* products on [0-9]* shared multiplier' shared.binhls/manifest.json
    case_holds shared.binhls products products
    binhls synth -q shared.binhls
    jq -e '.multipliers <= 22' shared.binhls/netlists/summary.json
}

@test "floating-point units and short unsigned factors count as synthesis counts them" {
    build shared --region=loop_mixed --set fabric.multipliers=8
    (($(estimate shared multipliers) <= 8))
    case_holds shared.binhls products mixed
    binhls synth -q shared.binhls
    [[ $(jq .multipliers shared.binhls/netlists/summary.json) == "$(estimate shared multipliers)" ]]
}

@test "calls with different sp are inlined" {
    build shared --region=loop_depths --shared-callees
    case_holds shared.binhls calls depths
}

@test "one copy of a callee serves several calls, and an exit inside it returns to the right one" {
    for TARGET in linux.thumb2 pie.thumb2 bare.a32; do
        build inlined --region=loop_calls
        build shared --region=loop_calls --shared-callees
        ((5 * $(estimate shared luts) < 4 * $(estimate inlined luts)))
        case_holds shared.binhls calls calls
    done
}

@test "a profile shapes a shared callee by all its calls" {
    build shared --region=loop_calls --shared-callees --profile -- calls
    [[ $(jq '[.regions[].loops[].header] | length - (unique | length)' shared.binhls/manifest.json) == 0 ]]
    case_holds shared.binhls calls calls
}

@test "--auto shares what it has too little of" {
    # The callers would make regions of their own.
    local others=(--exclude={main,calls,products,note_arena,loop_depths})
    binhls translate linux.thumb2.elf --auto "${others[@]}" --set fabric.multipliers=40 -- products |
        grep -E '^region .* loop_(products|phases|mixed)' >chosen.txt
    [[ $(wc -l <chosen.txt) == 3 ]]
    grep -q 'Shared multipliers' linux.thumb2.binhls/regions/*/template.sv
    binhls translate linux.thumb2.elf --auto "${others[@]}" --set fabric.luts=6000 -- calls >chosen.txt
    [[ $(grep -c '^region .* loop_calls' chosen.txt) == 1 && $(grep -c '^  loop ' chosen.txt) == 1 ]]
}

@test "the loop accelerator refuses to share callees" {
    run -2 build shared --region=loop_calls --shared-callees --target veal
    [[ $output == *'--shared-callees is for circuits'* ]]
}

@test "a value that waits long does so in RAM, however the loop ends" {
    build delays --region=loop_delays
    grep -q '^  delay_line ' delays.binhls/regions/*/template.sv
    passes_lint delays.binhls
    case_holds delays.binhls delays delays
}
