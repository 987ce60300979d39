#!/usr/bin/env bats
# The programs that people have: stripped, position-independent, dynamically linked, from clang,
# and libraries. The circuits run in the graph interpreter, but for the example's.
# shellcheck disable=SC2154 # bats sets stderr.
load common

SOURCE=$PROGRAMS/code/shipped.c
ARMHF=/usr/arm-linux-gnueabihf

# accelerates COMPILER...: the profile's three hottest outermost loops go to hardware.
accelerates() {
    "$@" -Wall -Wextra -Werror "$SOURCE" -o shipped.elf
    binhls loops shipped.elf --profile --json |
        jq -r '[.loops[] | select(.translatable and .depth == 1 and .entries == 3)][:3][].address' \
            >hot.txt
    binhls translate shipped.elf --regions hot.txt --always-offload
    run_checked shipped.binhls --engine interpreter -- another input
    stats_hold '[.regions[].offloads > 0] == [true, true, true]'
    emulate shipped.binhls/program.elf another input | diff expected.txt -
}

@test "a stripped static program" {
    accelerates arm-linux-gnueabihf-gcc -O2 -static -s
}

@test "a stripped position-independent program" {
    accelerates arm-linux-gnueabihf-gcc -O2 -pie -s
}

@test "a static Thumb-1 program" {
    accelerates arm-linux-gnueabi-gcc -Os -mthumb -static
}

@test "a dynamically linked A32 program" {
    accelerates arm-linux-gnueabihf-gcc -O2 -marm -no-pie
}

@test "clang's position-independent A32, linked by lld" {
    accelerates clang --target=arm-linux-gnueabihf -mfpu=vfpv3-d16 -O2 -fuse-ld=lld -s
}

@test "clang's static Thumb-2" {
    accelerates clang --target=arm-linux-gnueabihf -mfpu=vfpv3-d16 -Os -mthumb -static
}

@test "--auto speeds up a stripped position-independent program, in Verilator" {
    arm-linux-gnueabihf-gcc -O2 -pie -s "$SOURCE" -o shipped.elf
    binhls translate shipped.elf --auto
    run_checked shipped.binhls -- another input
    binhls run shipped.binhls --stats stats.json
    stats_hold '.original_cycles > 1.2 * .cycles'
}

@test "--sysroot says where the shared libraries are" {
    arm-linux-gnueabihf-gcc -O2 "$SOURCE" -o shipped.elf
    mkdir -p root/lib
    refused '*ld-linux-armhf.so.3*--sysroot*' binhls run shipped.elf --sysroot root
    cp $ARMHF/lib/{ld-linux-armhf.so.3,libc.so.6} root/lib
    binhls run shipped.elf --sysroot root | diff - <(emulate -L root shipped.elf)
}

@test "a library that the sysroot lacks is named" {
    arm-linux-gnueabihf-gcc -O2 "$ROOT/examples/library/driver.c" -lresolv -o driver.elf
    mkdir -p root/lib
    cp $ARMHF/lib/{ld-linux-armhf.so.3,libc.so.6} root/lib
    refused '*needs libresolv.so.2, which is not in *root; give --sysroot*' \
        binhls translate driver.elf --auto --sysroot root
    run -127 binhls run driver.elf --sysroot root
    [[ $output == *'binhls: the program needs libresolv.so.2'* ]]
}

@test "loops reads a shared library" {
    binhls loops $ARMHF/lib/libresolv.so.2 | grep -E 'b64_ntop\+0x.* translatable$'
}

@test "a profile says when the time goes to shared libraries" {
    arm-linux-gnueabihf-gcc -O2 "$ROOT/examples/library/driver.c" -lresolv -o driver.elf
    run --separate-stderr -0 binhls loops driver.elf --profile
    [[ $stderr == *[5-9][0-9]'% of the cycles went to shared libraries'*-static* ]]
}

@test "the example speeds up a prebuilt library through a driver" {
    run --separate-stderr -0 "$ROOT/examples/library/run.sh"
    [[ ${lines[-1]} == "$(emulate driver.elf)" ]]
    offloaded __b64_ntop
    stats_hold '.original_cycles > 2 * .cycles'
}
