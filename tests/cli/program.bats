#!/usr/bin/env bats
# Board files, and what `synth --board` and `program` refuse before they run a tool.
load common

setup_file() {
    cd "$BATS_FILE_TMPDIR" || return
    compile_for bare.a32 -O2 "$PROGRAMS/route/blend.c" -o blend.elf
    translate_regions blend.elf blend
}

setup() {
    enter_test_folder
    cp -r "$BATS_FILE_TMPDIR"/* .
    export XDG_CONFIG_HOME=$PWD/config
}

# refused_board BOARD SED_SCRIPT PATTERN
refused_board() {
    sed "$2" "$ROOT/netlists/boards/$1.ini" >mine.ini
    refused "$3" binhls synth blend.binhls --board mine.ini
}

@test "an unknown board is refused with the known ones, and a user can add it" {
    refused '*no board*icebreaker, ulx3s-45f, ulx3s-85f*config/binhls/boards/mine.ini' \
        binhls synth blend.binhls --board mine
    mkdir -p config/binhls/boards
    sed 's/$/\r/' "$ROOT/netlists/boards/icebreaker.ini" >config/binhls/boards/mine.ini
    refused '*board mine*no bitstream*binhls synth*' binhls program blend.binhls --board mine --dry-run
}

@test "a wrong board file is refused by its key" {
    refused_board ulx3s-45f '/^package/d' '*mine.ini: chip.package is missing'
    refused_board ulx3s-45f 's/^led/lamp = B3\n&/' '*mine.ini:23: there is no key pins.lamp'
    refused_board ulx3s-45f 's/= ecp5/= artix/' '*chip.family must be one of ecp5, ice40'
    refused_board ulx3s-45f 's/= G2/= G2"; BLOCK/' '*pins.clock must be one word*'
    refused_board ulx3s-45f 's/^baud.*/baud = fast/' '*link.baud must be a number*'
    refused_board ulx3s-45f 's/^size.*/size = 3K/' '*power of two'
    refused_board ulx3s-45f "s/^openocd.*/openocd = -c 'open/" '*loader.openocd must be*'
    refused_board ulx3s-45f 's/^hz.*/hz = 49999999/' '*PLL cannot make*'
    refused_board ulx3s-45f 's/= partial/= warm-boot/' '*only an iCE40*'
    refused_board ulx3s-85f 's/= whole/= partial/' '*only the ECP5-45F*'
    refused_board icebreaker 's/^hz.*/hz = 24000000/' '*runs from its oscillator*'
    refused_board icebreaker '/^button/d' '*needs pins.button*'
    refused '*missing.ini*' binhls synth blend.binhls --board missing.ini
}

@test "a board file may be saved with a BOM, CR ends, capitals and comments" {
    sed -E '1s/^/\xef\xbb\xbf/; s/^\[chip/[CHIP/; s/^family = ecp5/Family\xc2\xa0= ECP5 ; the chip/' \
        "$ROOT/netlists/boards/ulx3s-85f.ini" | tr '\n' '\r' >mine.ini
    refused '*mine takes whole bitstreams only*' \
        binhls program blend.binhls --board mine.ini --partial all --dry-run
    refused_board ulx3s-45f "s/^openocd.*/openocd = -c 'a; b' # c\nopenocd = d/" \
        "*already set to -c 'a; b'; keep*"
}

@test "the 85F says that it takes whole bitstreams only" {
    refused '*ulx3s-85f takes whole bitstreams only*' \
        binhls program blend.binhls --board ulx3s-85f --partial all --dry-run
}

@test "a missing router is named before synthesis" {
    mkdir nothing
    refused '*nextpnr-ecp5 is not installed*scripts/setup --boards*' \
        env PATH="$PWD/nothing" XDG_DATA_HOME="$PWD/nothing" "$ROOT/build/binhls" synth blend.binhls --board ulx3s-45f
}

@test "program needs a bundle, a board and a known loader" {
    refused '*not a bundle*' binhls program blend.elf --board ulx3s-45f --dry-run
    run -2 binhls program blend.binhls --dry-run
    run -2 binhls program blend.binhls --board ulx3s-45f --dry-run --loader ecpprog
    run -2 binhls program blend.binhls --board ulx3s-45f --dry-run --partial ''
    run -2 binhls synth blend.binhls --seed 2
}
