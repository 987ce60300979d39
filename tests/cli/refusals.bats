#!/usr/bin/env bats
# Bad input gets one line with the cause and the next step, status 1, and nothing is written.
# shellcheck disable=SC2016 # The backquotes are part of the messages.
load common

setup_file() {
    cd "$BATS_FILE_TMPDIR" || return
    compile_for linux.thumb2 -O2 "$PROGRAMS/offload/refused.c" -o program.elf
    translate_regions program.elf sum
}

setup() {
    enter_test_folder
    cp -r "$BATS_FILE_TMPDIR"/program.{elf,binhls} .
}

refused_by_all() {
    refused "$1" binhls loops "$2"
    refused "$1" binhls translate "$2" --region main
    refused "$1" binhls run "$2" --stats stats.json
    refused "$1" binhls synth "$2"
}

region_refused() {
    refused "$1" binhls translate program.elf --region "$2"
}

address_of() {
    arm-none-eabi-nm program.elf | awk -v name="$1" '$3 == name { print "0x" $1 }'
}

# without TOOL ARGUMENTS...: runs binhls with an empty cache, and every other tool on its PATH.
without() {
    local tools=$BATS_FILE_TMPDIR/without-$1 folder
    mkdir "$tools"
    for folder in /usr/local/bin /usr/bin; do
        find "$folder" -mindepth 1 ! -name "$1" -exec ln -sf -t "$tools" {} +
    done
    env -u BINHLS_QUICK_MODEL PATH="$tools" XDG_CACHE_HOME="$tools/.cache" \
        "$ROOT/build/binhls" "${@:2}"
}

@test "a missing file" {
    refused_by_all '*absent.elf: No such file*check the path' absent.elf
}

@test "not an ELF file" {
    refused_by_all '*not an ELF file; give the linked program*' "$PROGRAMS/offload/refused.c"
    : >empty
    refused_by_all '*empty*; give the linked program*' empty
}

@test "the wrong architecture" {
    echo 'int x;' | clang --target=aarch64-none-elf -x c -c - -o other.o
    refused_by_all '*wrong architecture*64-bit*; give a 32-bit ARM build*' other.o
}

@test "big-endian" {
    echo 'void _start(void) {}' | arm-none-eabi-gcc -mbig-endian -nostdlib -x c - -o big.elf
    refused_by_all '*big-endian*little-endian build' big.elf
}

@test "an object file, an archive and a shared library" {
    compile_for linux.thumb2 -fPIC -c "$PROGRAMS/offload/refused.c" -o code.o
    refused_by_all '*an object file*; link it*' code.o
    arm-none-eabi-ar rc libcode.a code.o
    refused_by_all '*an archive*; write a small driver*' libcode.a
    arm-linux-gnueabihf-gcc -shared code.o -o libcode.so
    refused '*a shared library*; write a small driver*' binhls translate libcode.so --region sum
}

@test "a truncated file" {
    for size in 20 100 5000 -100; do
        head -c "$size" program.elf >short.elf
        refused_by_all '*short.elf: *truncated*; *again*' short.elf
    done
}

@test "an address outside the code lists the nearest loops" {
    region_refused '*0x4 is outside the code*nearest loops*0x*' 0x4
    region_refused '*is outside the code*nearest loops*0x*' "$(address_of amounts)"
}

@test "an address in no loop lists the nearest loops" {
    region_refused "*in no loop*nearest loops*$(translatable_loops program.elf sum)*" \
        "$(address_of sum)"
}

@test "an unknown function" {
    region_refused '*has no symbol `summ`; *' summ
}

@test "an ifunc is refused with its variants" {
    region_refused '*`memcpy` only chooses*`__memcpy_neon`, `__memcpy_vfp`*' memcpy
    refused '*`memcpy` only chooses*' binhls translate program.elf --region sum --exclude memcpy
}

@test "regions that are too large for the platform get a warning, whose nouns fit their counts" {
    echo 'void _start(int *p, int n) { while (n--) p[n] = (short)p[n] * (short)n; }' |
        arm-none-eabi-gcc -O1 -mcpu=arm926ej-s -nostdlib -x c - -o product.elf
    run -0 translate_regions product.elf _start --set fabric.multipliers=0 --quiet
    [[ $output == *' LUTs and 1 multiplier, but platform '* ]]
}

@test "an unsupported instruction on every path round the loop is named" {
    region_refused '*<vectors+0x*unsupported-instruction*`vld1.32 *` at 0x*; `binhls loops`*' vectors
}

@test "exclusives, barriers and system calls stay on the core" {
    region_refused '*unsupported-instruction*`ldrex*' exclusives
    region_refused '*unsupported-instruction*`dmb*' barriers
    region_refused '*`svc*' system_calls
}

@test "a loop that waits for memory to change stays in software" {
    region_refused '*<waits+0x*wait*; `binhls loops`*' waits
}

@test "a missing tool" {
    refused '*arm-none-eabi-gcc is not on PATH; *apt-get install gcc-arm-none-eabi*' \
        without arm-none-eabi-gcc translate program.elf --region sum -o new.binhls
    refused '*verilator is not on PATH; *apt-get install verilator*' \
        without verilator run program.binhls --stats stats.json
    refused '*g++ is not on PATH; *apt-get install g++*' without g++ run program.binhls
    refused '*yosys is not on PATH; *apt-get install yosys*' without yosys synth program.binhls
}

@test "a folder that is no bundle, and the input itself, are never replaced" {
    mkdir notes
    echo mine >notes/file
    refused '*notes*not a bundle*' binhls translate program.elf --region sum -o notes
    refused '*program.elf*' binhls translate program.elf --region sum -o program.elf
}

@test "an empty folder takes a bundle, unless it is the working directory" {
    mkdir empty
    refused '*working directory; *-o' env -C empty binhls translate ../program.elf --region sum -o .
    binhls translate program.elf --region sum -o empty
    diff -r program.binhls empty
}

@test "an output inside the bundle" {
    refused '*--stats*inside the bundle*' binhls run program.binhls --stats program.binhls/manifest.json
    refused '*--wave*inside the bundle*' binhls run program.binhls --wave program.binhls/rtl/../new.vcd
}

@test "a platform that a bundle cannot run on, or that gives one key two values" {
    compile_for bare.a32 -O2 "$PROGRAMS/division/divide.c" -o bare.elf
    translate_regions bare.elf library
    refused '*expects accelerator.base at 0xb0000000*' \
        binhls run bare.binhls --set accelerator.base=0xc0000000
    printf '[dcache]\nsize = 4K\nSize = 8K\n' >twice.ini
    refused '*twice.ini:3: dcache.size was already set to 4K*' binhls run program.elf --platform twice.ini
}

@test "a bundle with a changed file" {
    echo >>program.binhls/rtl/accelerator.sv
    refused '*rtl/accelerator.sv*' binhls run program.binhls
}

@test "a count may have a decimal suffix, and no other" {
    echo 'void _start(void) { for (;;); }' | arm-none-eabi-gcc -nostdlib -x c - -o idle.elf
    run -152 binhls run idle.elf --max-cycles 1M
    [[ $output == *'limit of 1,000,000 cycles'* ]]
    for count in '' 0 0k M 1MB 1.5M -1k 9999999999G; do
        run -2 binhls run idle.elf --max-cycles="$count"
        [[ $output == *'--max-cycles takes'*20M* ]]
    done
}

@test "wrong usage has status 2" {
    run -2 binhls
    run -2 binhls frobnicate
    run -2 binhls translate program.elf
    run -2 binhls translate program.elf --region sum --auto
    run -2 binhls run program.elf --no-such-option
}
