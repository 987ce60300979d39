#!/usr/bin/env bats
# A host that gets in the way: kills, full disks, other commands, and awkward paths.
# shellcheck disable=SC2030,SC2031 # Each test has an environment of its own.
load common

setup() {
    enter_test_folder
    compile_for linux.thumb2 -O2 "$PROGRAMS/hostile/endless.c" -o endless.elf
    mkdir temporary
    export TMPDIR=$PWD/temporary
}

# hang TOOL: the tool starts a child, writes both process numbers to `hanging`, and waits.
hang() {
    mkdir -p tools
    printf '#!/bin/sh\nsleep 600 &\necho $$,$! >"%s"\nwait\n' "$PWD/hanging" >"tools/$1"
    chmod +x "tools/$1"
}

nothing_is_left() {
    ! ps -o stat= -p "$(<hanging)" | grep -v Z && [[ -z $(find . -name '.binhls-*') ]]
}

# stop_in_tool SIGNAL ARGUMENTS...: sends the signal to binhls alone, while its tool hangs.
stop_in_tool() {
    rm -f hanging
    PATH=$PWD/tools:$PATH env --default-signal=INT binhls "${@:2}" 3>&- &
    await test -s hanging
    kill "-$1" $!
    ends_with $((128 + $(kill -l "$1"))) wait $!
    await nothing_is_left
}

@test "a command that is interrupted or killed leaves the old bundle, and no child" {
    translate_regions endless.elf count
    cp -r endless.binhls old.binhls
    export XDG_CACHE_HOME=$PWD/cache
    for tool in arm-none-eabi-gcc verilator yosys; do
        hang $tool
    done
    for signal in INT TERM KILL; do
        stop_in_tool $signal translate endless.elf --region circle
        stop_in_tool $signal run endless.binhls
        stop_in_tool $signal synth endless.binhls
        diff -r old.binhls endless.binhls
    done
}

session_is_over() {
    ! pgrep --session "$1" --runstates R,S,D,T && [[ -z $(find . -name '.binhls-*') ]]
}

# killed_at WHEN=GLOB: kill_at.c says what that means. All of binhls's children are in its session.
killed_at() {
    setsid env LD_PRELOAD=./kill_at.so "$1" binhls translate endless.elf --region circle 3>&- &
    ends_with 137 wait $!
    await session_is_over $!
}

@test "a kill at any stage of writing leaves the old bundle or the new one, and no child" {
    cc -D_GNU_SOURCE -shared -fPIC "$ROOT/tests/cli/kill_at.c" -o kill_at.so
    translate_regions endless.elf circle -o new.binhls
    translate_regions endless.elf count
    cp -r endless.binhls old.binhls
    for moment in "KILL_AFTER=$(pwd -P)/.binhls-*" 'KILL_BEFORE=*/new/rtl' 'KILL_BEFORE=*/endless.binhls'; do
        killed_at "$moment"
        diff -r old.binhls endless.binhls
    done
    killed_at 'KILL_AFTER=*/endless.binhls'
    diff -r new.binhls endless.binhls
}

# A limit on the size of files stands in for a full disk, which only root could make.
with_little_room() (
    trap '' XFSZ
    ulimit -f 200
    "$@"
)

@test "a full disk leaves the old bundle" {
    translate_regions endless.elf count
    cp -r endless.binhls old.binhls
    run -1 with_little_room translate_regions endless.elf circle
    [[ $output == *'cannot write endless.binhls'*'too large'* ]]
    diff -r old.binhls endless.binhls
    [[ -z $(find . -name '.binhls-*') ]]
}

@test "output that cannot be written is an error" {
    run -1 binhls run endless.elf --stats /dev/full
    [[ $output == *'cannot write /dev/full: No space left'* ]]
    run -1 bash -c 'binhls loops endless.elf >/dev/full'
    [[ $output == *'cannot write to standard output'* ]]
}

@test "statistics never replace the program" {
    refused '*--stats*the program itself*' binhls run endless.elf --stats ./endless.elf
}

@test "two commands share a new cache, with spaces and other letters in every path" {
    folder="$PWD/naïve 'папка' \$x;#"
    mkdir -p "$folder"/{"cache é","temporary é"}
    mv endless.elf "$folder/my prögram.elf"
    cd "$folder"
    export XDG_CACHE_HOME="$folder/cache é" TMPDIR="$folder/temporary é" LC_ALL=C
    echo circle >"my régions.txt"
    echo '[core]' >"my plätform.ini"
    binhls translate "my prögram.elf" --regions "my régions.txt" --platform "my plätform.ini" \
        --always-offload
    binhls run "my prögram.binhls" --wave "my wäve.vcd" >first.txt &
    run_checked "my prögram.binhls" --wave "other wäve.vcd"
    wait $!
    diff first.txt output.txt
    cmp "my wäve.vcd" "other wäve.vcd"
    [[ $(find "$XDG_CACHE_HOME" -name '*.so' | wc -l) == 1 && -z $(find . -name '.binhls-*') ]]
    binhls synth "my prögram.binhls"
    jq -e '.luts > 0' "my prögram.binhls/netlists/summary.json"
}
