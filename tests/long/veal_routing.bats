#!/usr/bin/env bats
# The loop accelerator closes timing on the ECP5-85F.
load ../cli/common

@test "the default geometry routes at 50 MHz or more, for a program without floating point" {
    translate_regions "$(kernel_program wvec.bare.a32.O2)" wvec --target veal -o wvec.binhls
    binhls synth wvec.binhls --board ulx3s-85f >printed.txt
    sed 's/^/# /' printed.txt >&3
    cp wvec.binhls/netlists/ulx3s-85f/summary.json stats.json
    stats_hold '.fmax_mhz >= 50 and .bitstream_bytes > 1900000'
}
