#!/usr/bin/env bats
# Large designs close timing on the ECP5-45F, and designs that a board cannot take are refused.
load ../cli/common

# routes BUNDLE BOARD: at 50 MHz or more. The figures go to the suite's log.
routes() {
    binhls synth "$1" --board "$2" >printed.txt
    sed "s/^/# $1: /" printed.txt >&3
    cp "$1/netlists/$2/summary.json" stats.json
    # shellcheck disable=SC2016 # jq expands it.
    stats_hold '.bitstream_bytes as $base | .fmax_mhz >= 50 and (.partial_bytes | all(100 * . < $base))'
}

# routes_kernel NAME ISA [OPTION...]
routes_kernel() {
    translate_regions "$(kernel_program "$1.bare.$2.O2")" "$1" "${@:3}" -o "$1.binhls"
    routes "$1.binhls" ulx3s-45f
}

# routes_corpus_program NAME BOARD
routes_corpus_program() {
    binhls translate "$CORPUS/$1.elf" --auto --board "$2" >chosen.txt
    grep speedup chosen.txt | sed "s/^/# $1: /" >&3
    jq -e '.regions | length > 0' "$1.binhls/manifest.json"
    routes "$1.binhls" "$2"
}

translate_blend() {
    compile_for bare.a32 -O2 "$PROGRAMS/route/blend.c" -o blend.elf
    translate_regions blend.elf blend
}

@test "the seven kernels route on the 45F" {
    for kernel in wvec fir fir2dim n_complex_update mult32 sobel idct; do
        routes_kernel "$kernel" a32
    done
}

@test "the kernels that stand beside HLS from source route on the 45F" {
    mapfile -t kernels < <(grep -v '^#' "$ROOT/tests/kernels/peers.tsv" | cut -f 1)
    for kernel in "${kernels[@]}"; do
        routes_kernel "$kernel" a32 --profile
    done
}

@test "the other kernels route on the 45F" {
    for kernel in search distance; do
        routes_kernel "$kernel" a32
    done
    for kernel in saxpy float_fir fft float_matrix_product; do
        routes_kernel "$kernel" vfp
    done
}

@test "the corpus's gsm routes on the 45F" {
    routes_corpus_program gsm.armhf ulx3s-45f
}

@test "three corpus programs route on the 85F" {
    for program in gsm.armhf jpeg.armel zlib.armel; do
        routes_corpus_program "$program" ulx3s-85f
    done
}

@test "the 85F gets a whole bitstream, and no partial" {
    translate_blend
    routes blend.binhls ulx3s-85f
    stats_hold '.partials == [] and .bitstream_bytes > 1900000'
    grep 'whole bitstreams only' printed.txt
}

@test "a design that is too large is refused with what to drop" {
    make -s -C "$ROOT" build/kernels/paper.bare.a32.O2.elf
    translate_regions "$ROOT/build/kernels/paper.bare.a32.O2.elf" wvec sobel -o paper.binhls
    refused '*needs * LUTs, and board icebreaker has 5280*without 0x*sobel*' \
        binhls synth paper.binhls --board icebreaker
}

@test "a design that is too slow is refused with its slowest path" {
    translate_blend
    sed 's/hz = 12000000/hz = 48000000/' "$ROOT/netlists/boards/icebreaker.ini" >fast.ini
    refused '*reaches * MHz, and board fast runs at 48. Its slowest path*' \
        binhls synth blend.binhls --board fast.ini
}
