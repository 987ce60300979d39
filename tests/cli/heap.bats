#!/usr/bin/env bats
# binhls heap: every C library and kind of core, the search, and what is refused.
# shellcheck disable=SC2016,SC2154 # The quotes hold jq and messages, and bats sets $stderr.
load common

SOURCES=$PROGRAMS/heap
QUICK=(--population 20 --generations 8)
LAYERED='tlsf fit=first lists=4; slabs page=256 order=fresh sizes=1-32/8,64; list sizes=1-200/16;
    list fit=best order=fifo sizes=300-900'
PLAIN='single header=size fit=first order=fifo split=32'

setup_file() {
    compile_for linux.thumb2 -O2 "$SOURCES/churn.c" -o "$BATS_FILE_TMPDIR/churn.elf"
}

setup() {
    enter_test_folder
    cp "$BATS_FILE_TMPDIR/churn.elf" .
}

# behaves_alike NAME [ARGS...]: the bundle has a new allocator, and prints what its original does.
behaves_alike() {
    [[ -f $1.binhls/allocator.c ]] || fail "$1 keeps its own allocator" || return
    binhls run -q "$1.elf" --stats before.json -- "${@:2}" >expected.txt &&
        binhls run -q --no-compare "$1.binhls" --stats stats.json -- "${@:2}" >output.txt &&
        diff expected.txt output.txt
}

# tortured ALLOCATOR COMPILER...: it survives requests that the traced run did not make.
tortured() {
    "${@:2}" -O2 "$SOURCES/torture.c" -o torture.elf &&
        binhls heap -q torture.elf --allocator "$1" &&
        behaves_alike torture 7 && grep -q '^done' output.txt
}

newlib() {
    arm-none-eabi-gcc --specs=rdimon.specs "$@"
}

# symbol_options ELF [NAME=]SYMBOL...: the --symbol options that stand for its symbols.
symbol_options() {
    local name address
    for name in "${@:2}"; do
        address=$(arm-none-eabi-nm "$1" | awk -v name="${name#*=}" '$3 == name { print $1 }')
        echo "--symbol=${name%=*}=${address:-none}"
    done
}

# refused_for ELF 'FUNCTION...' ARGUMENT...: `heap` names just these functions of ELF as left over.
refused_for() {
    local addresses
    addresses=$(arm-none-eabi-nm -n "$1" | awk -v names=" $2 " 'index(names, " " $3 " ") {
        sub(/^0+/, "", $1); printf "%s0x%s", comma, $1; comma = ", " }')
    refused "*would still use its old allocator*function* at $addresses; *" binhls heap "${@:3}"
}

@test "glibc's allocator is replaced in A32 and Thumb-2 programs" {
    tortured "$LAYERED" compile_for linux.a32
    emulate torture.binhls/program.elf 7 | diff expected.txt -
    tortured "$LAYERED" compile_for linux.thumb2
    emulate torture.binhls/program.elf 7 | diff expected.txt -
    tortured kingsley compile_for linux.thumb2
}

@test "newlib's is replaced, on ARMv4T in both instruction sets too" {
    tortured "$LAYERED" newlib -mcpu=arm7tdmi -mthumb
    grep -q keeps output.txt
    tortured "$PLAIN" newlib -mcpu=arm7tdmi -marm
    tortured tlsf newlib -march=armv7-a -mthumb
}

@test "newlib-nano's is replaced, on a Cortex-M0 too" {
    tortured "$LAYERED" newlib --specs=nano.specs -mcpu=cortex-m0
    grep -q frees output.txt
    tortured "$PLAIN" newlib --specs=nano.specs -mcpu=cortex-m3
}

@test "jansson's allocator takes half the cycles and no more memory, on another input" {
    cp "$CORPUS/jansson.armhf.elf" jansson.elf
    run -0 binhls heap jansson.elf "${QUICK[@]}" -- 0 30
    [[ $output == *'trade-off front'*kingsley*'own allocator'*'new allocator'* ]]
    behaves_alike jansson 1 60
    stats_hold '.heap.cycles * 2 < $old[0].heap.cycles and .cycles < $old[0].cycles and
        .heap.peak_bytes <= $old[0].heap.peak_bytes and .heap.calls == $old[0].heap.calls' \
        --slurpfile old before.json
    emulate jansson.binhls/program.elf 1 60 | diff expected.txt -
}

@test "the statistics count calls, and the extent of small and mapped blocks" {
    cat >known.c <<'END'
#include <stdlib.h>
int main(int argc, char **argv)
{
    for (int i = 0; i < 100 * (argc > 1); i++) {
        void *volatile small = malloc(996), *volatile mapped = i == 99 ? malloc(1 << 20) : NULL;
        free(mapped);
        (void)small, (void)argv;
    }
}
END
    compile_for linux.a32 -O1 known.c -o known.elf
    binhls run -q known.elf --stats before.json
    binhls run -q known.elf --stats stats.json -- more
    stats_hold '.heap.calls - $old[0].heap.calls == 201 and .heap.accesses > 201 and
        .heap.cycles > .heap.accesses and .heap.cycles < .cycles and
        (.heap.peak_bytes - $old[0].heap.peak_bytes - 1048576 - 100000 | fabs < 200)' \
        --slurpfile old before.json
    arm-none-eabi-strip known.elf
    binhls run -q known.elf --stats stats.json
    stats_hold 'has("heap") | not'
}

@test "the same seed gives the same bundle on one core as on all, and another seed another search" {
    binhls heap -q churn.elf "${QUICK[@]}" --seed 5 -o first
    taskset -c "$(taskset -cp $$ | grep -o '[0-9]*$')" \
        binhls heap -q churn.elf "${QUICK[@]}" --seed 5 -o second
    diff -r first second
    binhls heap -q churn.elf "${QUICK[@]}" --seed 6 -o third
    run -1 cmp first/heap.json third/heap.json
}

@test "weights and limits steer the search, and a limit out of reach keeps the original" {
    binhls heap -q churn.elf "${QUICK[@]}" --weights 0,1,0 -o small
    binhls heap -q churn.elf "${QUICK[@]}" --weights 1,0,0 --max-memory 1M -o quick
    jq -es '.[0].built.peak_bytes < .[1].built.peak_bytes and
        .[0].built.accesses > .[1].built.accesses' small/heap.json quick/heap.json
    run -0 binhls heap churn.elf "${QUICK[@]}" --max-accesses 100
    [[ $output == *'keeps its own allocator: '*limits* && ! -e churn.binhls/allocator.c ]]
    cmp churn.elf churn.binhls/program.elf
}

@test "an edited grammar is searched however it was saved, and a poor one keeps the original" {
    printf '<a> ::= tlsf; slabs sizes=1-<small-size>/8 # mine\n  | tlsf\n' >clean.bnf
    { printf '\xef\xbb\xbf' && sed 's/$/ \r/' clean.bnf; } >windows.bnf
    binhls heap -q churn.elf --grammar clean.bnf --max-memory 1M -o clean
    binhls heap -q churn.elf --grammar windows.bnf --max-memory 1M -o windows
    diff -r clean windows
    jq -e '.allocator | test("^tlsf .*; slabs page=512 order=runs sizes=1-[0-9]+/8$")' clean/heap.json
    binhls heap -q churn.elf --grammar clean/grammar.bnf --max-memory 1M -o again
    diff -r clean again

    echo '<a> ::= single header=size fit=exact split=no' >poor.bnf
    run -0 binhls heap churn.elf --grammar poor.bnf
    [[ $output == *'keeps its own allocator'* ]]
    cmp churn.elf churn.binhls/program.elf
}

@test "allocator.c also links into a program in the ordinary way" {
    binhls heap -q churn.elf --allocator "$LAYERED"
    compile_for linux.thumb2 -O2 -ffreestanding -c churn.binhls/allocator.c
    compile_for linux.thumb2 -O2 "$SOURCES/churn.c" allocator.o -o linked.elf
    diff <(emulate churn.elf) <(emulate linked.elf)
}

@test "a stripped program is refused until it is given the addresses" {
    compile_for linux.thumb2 -O2 "$SOURCES/torture.c" -o whole.elf
    arm-none-eabi-strip whole.elf -o stripped.elf
    refused '*is stripped*--symbol NAME=ADDRESS*malloc, free, calloc*' binhls heap stripped.elf
    mapfile -t symbols < <(symbol_options whole.elf malloc free calloc realloc memalign sbrk)
    refused '*for each of sbrk,*' binhls heap stripped.elf "${symbols[@]:0:5}"
    refused_for whole.elf 'posix_memalign valloc pvalloc malloc_usable_size malloc_trim mallopt' \
        stripped.elf "${symbols[@]}"
    mapfile -t -O 6 symbols < <(symbol_options whole.elf posix_memalign valloc pvalloc \
        malloc_usable_size harmless={malloc_trim,mallopt})
    refused '*frees 0x*entry point that is not known' binhls heap stripped.elf "${symbols[@]}" \
        --symbol valloc=none "$(symbol_options whole.elf harmless=valloc)"
    binhls heap -q stripped.elf "${symbols[@]}" --allocator "$LAYERED"
    behaves_alike stripped 7
    stats_hold '.heap.calls > 1500'
}

@test "an entry point that is left out is found, though the traced run never calls it" {
    compile_for linux.a32 -O2 "$SOURCES/seldom.c" -o whole.elf
    arm-none-eabi-strip whole.elf -o stripped.elf
    mapfile -t symbols < <(symbol_options whole.elf malloc free calloc sbrk)
    refused_for whole.elf 'realloc memalign malloc_usable_size mallinfo2' stripped.elf \
        "${symbols[@]}" --symbol={realloc,memalign}=none
    for target in -mcpu=cortex-m3 '-mcpu=arm7tdmi -mthumb' '-mcpu=cortex-m0 --specs=nano.specs'; do
        read -ra flags <<<"$target"
        newlib "${flags[@]}" -O2 "$SOURCES/seldom.c" -o whole.elf
        arm-none-eabi-strip whole.elf -o stripped.elf
        mapfile -t symbols < <(symbol_options whole.elf __malloc_{,un}lock \
            _{malloc,free,calloc,realloc,sbrk}_r)
        refused_for whole.elf '_memalign_r _malloc_usable_size_r' stripped.elf "${symbols[@]}" \
            --symbol _memalign_r=none
    done
    refused '*still use its old allocator*(_memalign_r)*' binhls heap whole.elf \
        --symbol _memalign_r=none
}

@test "stripped, newlib and newlib-nano each keep their meaning of realloc to 0" {
    for specs in '' --specs=nano.specs; do
        newlib ${specs:+"$specs"} -mcpu=cortex-m3 -O2 "$SOURCES/torture.c" -o whole.elf
        arm-none-eabi-strip whole.elf -o stripped.elf
        mapfile -t symbols < <(symbol_options whole.elf __malloc_{,un}lock \
            _{malloc,free,calloc,realloc,memalign,valloc,pvalloc,malloc_usable_size,sbrk}_r \
            harmless=_{mallinfo,malloc_stats}_r)
        binhls heap -q stripped.elf "${symbols[@]}" --allocator tlsf
        behaves_alike stripped 7 100
    done
}

@test "an allocator of the program's own is replaced once it is named, at any load address" {
    arm-linux-gnueabihf-gcc -O2 -ffreestanding -nostdlib -fPIE -static-pie -Wl,--no-dynamic-linker \
        "$SOURCES/own_allocator.c" -o own.elf
    refused "*neither glibc's nor newlib's*--symbol*" binhls heap own.elf
    mapfile -t symbols < <(symbol_options own.elf malloc free calloc realloc memalign sbrk)
    binhls heap -q own.elf "${symbols[@]}" --allocator "$LAYERED"
    behaves_alike own
    stats_hold '.heap.calls == 1000 and .heap.peak_bytes < 50000'
    emulate own.binhls/program.elf
}

@test "what is left out of a program's own allocator is found by its use of a block's header" {
    cat >sized.c <<'END'
#include <string.h>
#include <unistd.h>
#define APART __attribute__((noipa))
APART void *take(size_t size) { size_t *head = sbrk(size + 8); *head = size; return head + 2; }
APART void give(size_t *block) { block[-1] = 0; }
APART size_t size_of(size_t *block) { return block[-2]; }
APART void *copy(size_t *block) { return memcpy(take(block[-2]), block, block[-2]); }
int main(void) { give(take(8)); return !size_of(copy(take(8))); }
END
    for level in -O0 -O2; do
        compile_for linux.thumb2 "$level" sized.c -o whole.elf
        arm-none-eabi-strip whole.elf -o stripped.elf
        mapfile -t symbols < <(symbol_options whole.elf malloc=take free=give sbrk)
        refused_for whole.elf 'size_of copy' stripped.elf "${symbols[@]}" \
            --symbol={calloc,realloc,memalign}=none
    done
}

@test "a caller finds its values in the registers that the old free() left alone" {
    for target in -mcpu=arm7tdmi\ -m{arm,thumb} -mcpu=cortex-a7\ -mthumb; do
        read -ra flags <<<"$target"
        arm-linux-gnueabi-gcc "${flags[@]}" -O2 -fomit-frame-pointer -ffreestanding -nostdlib -static \
            "$SOURCES/own_allocator.c" -o own.elf
        mapfile -t symbols < <(symbol_options own.elf malloc free calloc realloc memalign sbrk)
        binhls heap -q own.elf "${symbols[@]}" --allocator tlsf
        emulate own.binhls/program.elf
    done
}

@test "threads and fork get a lock, or without symbols a refusal" {
    for target in linux.a32 linux.thumb2; do
        compile_for "$target" -O2 "$SOURCES/threads.c" -o threads.elf
        binhls heap -q threads.elf --allocator "$LAYERED"
        [[ $(emulate threads.binhls/program.elf 300000) == '4 threads' ]]
    done
    arm-none-eabi-strip threads.elf -o stripped.elf
    mapfile -t symbols < <(symbol_options threads.elf malloc free calloc realloc memalign sbrk)
    refused '*can start threads*' binhls heap stripped.elf "${symbols[@]}"
}

@test "programs whose allocator cannot be replaced are refused" {
    compile_for pie.thumb2 -O2 "$SOURCES/churn.c" -o dynamic.elf
    refused '*dynamically linked*-static' binhls heap dynamic.elf
    echo '#include <malloc.h>
        int main(void) { return mallinfo2().uordblks > 0; }' >curious.c
    for calls in -m{no-,}long-calls; do
        compile_for linux.a32 -fno-pie "$calls" curious.c -o curious.elf
        refused '*calls mallinfo2 in the function at 0x*' binhls heap curious.elf
    done
    echo '#include <stdio.h>
        #include <stdlib.h>
        int main(void) { return printf("%p", malloc(1)) < 0; }' >address.c
    compile_for linux.a32 address.c -o address.elf
    refused '*did not give the same output*addresses*' binhls heap address.elf --allocator tlsf
    echo 'void _start(void) {}' >bare.c
    arm-none-eabi-gcc -nostdlib bare.c -o bare.elf
    refused '*has no malloc to replace*' binhls heap bare.elf
}

@test "a wrong grammar, description or option gets one clear error" {
    printf '<a> ::= tlsf\n<b> = 3\n' >syntax.bnf
    refused '*syntax.bnf:2: expected*' binhls heap churn.elf --grammar syntax.bnf
    echo '<a> ::= tlsf <more>' >missing.bnf
    refused '*missing.bnf:1: there is no rule for <more>' binhls heap churn.elf --grammar missing.bnf
    echo '<a> ::= <a> <a>' >endless.bnf
    refused '*never come to an end*' binhls heap churn.elf --grammar endless.bnf "${QUICK[@]}"
    echo '<a> ::= tlsf fit=worst' >word.bnf
    refused '*produces `tlsf fit=worst`, but*' binhls heap churn.elf --grammar word.bnf
    refused '*--allocator: it has no base*' binhls heap churn.elf --allocator slabs
    refused '*has no use for `colour=red`' binhls heap churn.elf --allocator 'tlsf colour=red'
    refused '*has no code there*' binhls heap churn.elf --symbol malloc=0x4
    for wrong in --mutation=2 --weights=0,0,0 --weights=1,nan,1 --population=1 --max-memory=lots; do
        run --separate-stderr -2 binhls heap churn.elf "$wrong"
        [[ $stderr == *"${wrong%=*} takes"* ]]
    done
    run -2 binhls heap churn.elf --allocator tlsf --seed 2
}
