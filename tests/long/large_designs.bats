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

routes_corpus_program() {
    binhls translate "$CORPUS/$1.elf" --auto --board ulx3s-45f
    jq -e '.regions | length > 0' "$1.binhls/manifest.json"
    routes "$1.binhls" ulx3s-45f
}

translate_blend() {
    compile_for bare.a32 -O2 "$PROGRAMS/route/blend.c" -o blend.elf
    translate_regions blend.elf blend
}

@test "the seven kernels route on the 45F" {
    for kernel in wvec fir fir2dim n_complex_update mult32 sobel idct; do
        make -s -C "$ROOT" "build/kernels/$kernel.bare.a32.O2.elf"
        translate_regions "$ROOT/build/kernels/$kernel.bare.a32.O2.elf" "$kernel" -o "$kernel.binhls"
        routes "$kernel.binhls" ulx3s-45f
    done
}

@test "the corpus's gsm routes on the 45F" {
    routes_corpus_program gsm.armhf
}

@test "the corpus's zlib routes on the 45F" {
    routes_corpus_program zlib.armel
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
