#!/usr/bin/env bats
# The paper's kernels in both instruction sets at each level of optimisation, and their bundles.
load common

KERNELS=(wvec fir fir2dim n_complex_update mult32 sobel idct)

setup_file() {
    local build
    cd "$BATS_FILE_TMPDIR" || return
    for build in $(by_length 'bare.a32.O0 linux.a32.Os bare.a32.O2 linux.thumb2.O0 bare.thumb2.Os
            linux.thumb2.O2' "$ALL_BUILDS"); do
        cp "$(kernel_program "paper.$build.quick")" "$build.elf"
        translate_regions "$build.elf" "${KERNELS[@]}" >"$build.txt"
    done
}

offloads_every_entry() {
    run_checked "$@"
    offloaded "${KERNELS[@]}"
    stats_hold 'all(.regions[]; .offloads > 0 and .offloads == .entries)'
}

@test "every kernel is offloaded and passes --check" {
    for_each_bundle offloads_every_entry
}

@test "the graph interpreter agrees" {
    for_each_bundle offloads_every_entry --engine interpreter
}

@test "a patched Linux program runs in software where there is no accelerator" {
    for bundle in "$BATS_FILE_TMPDIR"/linux.*.binhls; do
        runs_without_accelerator "$bundle"
    done
}

@test "the generated Verilog passes lint" {
    for_each_bundle passes_lint
}

@test "translate reports each loop's interval and its limit, and each region's clusters and edges" {
    report=$BATS_FILE_TMPDIR/bare.a32.O2.txt
    grep -E '^region 0x[0-9a-f]+ wvec\+0x[0-9a-f]+ wvec\.c:[0-9]+: ' "$report"
    grep -E '^  loop 0x[0-9a-f]+: initiation interval 1, limited by ' "$report"
    grep -E '^  cluster c0: 1 load, stride 2' "$report"
    grep -E '^  token edges: c0_c2 c1_c2$' "$report"
}

@test "a bundle holds each stage of a region, and a partial for each edge" {
    cd "$BATS_FILE_TMPDIR/bare.a32.O2.binhls"
    cmp original.elf ../bare.a32.O2.elf
    region=regions/$(jq -r '.regions[0].entry' manifest.json)
    for file in transfers.txt dataflow.dot dependence.c template.sv partial/c{0,1}_c2.sv; do
        [[ -s $region/$file ]]
    done
}

@test "a bundle is the same, byte for byte, wherever and whenever it is made" {
    mkdir 'élse where'
    cp "$BATS_FILE_TMPDIR/linux.thumb2.O2.elf" 'élse where'
    printf '%s # a kernel\n' "${KERNELS[@]}" >regions.txt
    TZ=Asia/Tokyo LC_ALL=C TMPDIR=$PWD MALLOC_PERTURB_=165 \
        binhls translate 'élse where/linux.thumb2.O2.elf' --regions regions.txt -o again
    diff -r again "$BATS_FILE_TMPDIR/linux.thumb2.O2.binhls"
}

@test "a second run needs no compiler, and gives the same statistics" {
    cp -r "$BATS_FILE_TMPDIR/linux.thumb2.O2.binhls" .
    binhls run linux.thumb2.O2.binhls --check --stats first.json
    env PATH= "$ROOT/build/binhls" run linux.thumb2.O2.binhls --check --stats second.json
    cmp first.json second.json
}
