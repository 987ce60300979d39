#!/usr/bin/env bats
# What all commands have in common: help, suggestions, JSON, quiet, and the terminal.
# shellcheck disable=SC2154,SC2016 # bats sets stderr, and quoted dollars and backticks are literal.
load common

setup_file() {
    cd "$BATS_FILE_TMPDIR" || return
    compile_for bare.a32 -O2 -x c - -o app.elf <<'EOF'
#include <stdio.h>
#include <stdlib.h>

__attribute__((noipa)) void scale(int *values, int count)
{
    for (int i = 0; i < count; i++)
        values[i] = 3 * values[i] + i;
}

static void dawdle(void)
{
    for (volatile int i = 0; i < 1000000; i++)
        continue;
}

int main(int argc, char **argv)
{
    setbuf(stdout, NULL);
    for (int round = 0; round < 10; round++) {
        int *values = calloc(200, sizeof *values);
        scale(values, 200);
        free(values);
    }
    for (int i = 1; i < argc; i++) {
        dawdle();
        fputs(argv[i], stdout);
    }
    puts("done");
}
EOF
}

setup() {
    enter_test_folder
    cp "$BATS_FILE_TMPDIR/app.elf" .
}

# on_terminal COMMAND_LINE: prints what a terminal gets.
on_terminal() {
    TERM=xterm script -qec "$1" /dev/null </dev/null
}

# completes WORD...: what bash offers for the last word, on one line.
completes() (
    # shellcheck source=../../packaging/completion.bash
    source "$ROOT/packaging/completion.bash"
    COMP_WORDS=(binhls "$@") COMP_CWORD=$#
    _binhls binhls
    echo "${COMPREPLY[*]}"
)

# json_holds FILTER COMMAND...: the command prints one object, of which the jq filter is true.
json_holds() {
    "${@:2}" --json >result.json
    jq -es "length == 1 and (.[0] | .format == 1 and ($1))" result.json
}

@test "every command's help has an example that the command accepts, and a manual entry" {
    awk -v binhls=binhls -f "$ROOT/packaging/manual.awk" >binhls.1
    run -0 groff -man -ww -z binhls.1
    [[ -z $output ]]
    groff -man -Tascii -P-cbou -rLL=200n binhls.1 >manual.txt
    rm app.elf
    read -ra commands <<<"$(completes '')"
    [[ " ${commands[*]} " == ' loops '*' translate '*' doctor ' ]]
    for command in "${commands[@]}"; do
        binhls "$command" --help >help.txt
        binhls help "$command" | cmp - help.txt
        grep -qe '-q, --quiet' help.txt
        [[ $(wc -L <help.txt) -le 80 ]]
        read -ra example < <(tail -n 1 help.txt)
        [[ ${example[*]} == "binhls $command "* ]]
        run "${example[@]}"
        # Its files are missing, which is no wrong usage.
        ((status <= 1)) || fail "${example[*]}: $output"
        sed -n "/^   binhls $command /,/${example[*]}/p" manual.txt >entry.txt
        for option in $(completes "$command" --); do
            grep -qwe "$option" entry.txt || fail "the manual lacks $command $option"
        done
    done
}

@test "the version is that of the changelog" {
    run -0 binhls --version
    grep "^## ${output#binhls }" "$ROOT/CHANGELOG.md"
}

@test "a mistyped command, option or symbol gets a suggestion" {
    for typed in tranlsate trans TRANSLATE; do
        run -2 binhls "$typed" app.elf
        [[ $output == *'did you mean `translate`?' ]]
    done
    run -2 binhls frobnicate
    [[ $output == *'`binhls --help` lists them' ]]
    run -2 binhls run app.elf --stast=stats.json
    [[ $output == *'no option `--stast` (did you mean `--stats`?)'* ]]
    run -2 binhls run app.elf -x
    [[ $output == *'no option `-x`; see'* ]]
    refused '*did you mean `scale`?' binhls translate app.elf --region scael
    refused '*did you mean `scale`?' binhls run app.elf --call scael
}

@test "bash completes commands, options and their values, and leaves the rest to file names" {
    [[ $(completes tr) == translate && $(completes help sy) == synth ]]
    [[ $(completes --v) == --version && $(completes run app.elf --che) == --check ]]
    [[ $(completes spm --mode '') == 'static paged mmu' && $(completes spm --mode = p) == paged ]]
    [[ $(completes spm --mode =) == 'static paged mmu' ]]
    [[ $(completes run --platform f) == fast-core && $(completes synth --board i) == icebreaker ]]
    [[ -z $(completes run '')$(completes run --stats '')$(completes run app.elf -- --) ]]
}

@test "--json prints one object in place of each report" {
    json_holds '.folder == "app.binhls" and .translate.regions[0].loops[0].initiation_interval > 0
        and .translate.cycles < .translate.original_cycles' binhls translate app.elf --auto
    json_holds '.heap.built.calls > 0 and .heap.cycles > 0 and (.translate.regions | length) > 0' \
        binhls heap app.binhls --allocator kingsley -o chained.binhls
    json_holds '.spm.scratchpad.bytes == 4096 and .spm.direct_mapped.cycles > 0 and
        any(.spm.units[]; .place == "pinned")' binhls spm app.elf --size 4K -o spm.binhls --quiet

    run --separate-stderr -0 binhls run app.elf --json --stats stats.json
    [[ $output == 'done' && $stderr == "$(<stats.json)" ]]
}

@test "--quiet leaves only the result, even on a terminal" {
    [[ $(on_terminal 'binhls run app.elf -q -- slow') == $'slowdone\r' ]]
    [[ -z $(on_terminal 'binhls translate app.elf --region scale -q && binhls doctor -q') ]]
    run --separate-stderr -0 binhls loops app.elf -q
    [[ $output == *scale+* && -z $stderr ]]
}

@test "progress shows on a terminal only, and never runs into the program's output" {
    on_terminal 'binhls run app.elf -- one two' >screen.txt
    grep -q $'simulating: [0-9,]* cycles\r\033\\[Konetwodone' screen.txt
    on_terminal 'binhls loops app.elf' | grep 'binhls loops: working'
    [[ $(on_terminal 'TERM=dumb binhls run app.elf -- one') != *$'\033'* ]]
    [[ $(binhls run app.elf -- one 2>&1) != *[$'\033\r']* ]]
}

@test "colour is for a terminal, and NO_COLOR turns it off" {
    for line in 'binhls loops app.elf' 'binhls loops absent.elf'; do
        [[ $(on_terminal "NO_COLOR= $line") == *$'\033[1'* ]]
        [[ $(on_terminal "NO_COLOR=1 $line") != *$'\033[1'* ]]
        [[ $($line 2>&1) != *$'\033'* ]]
    done
}

@test "doctor finds the tools, and says how to get those that are missing or broken" {
    json_holds '.ready and all(.tools[]; .path and .problem == null and (.required == (.version != null)))' \
        binhls doctor
    run -0 binhls doctor
    grep -E "^yosys .* $(yosys -V | cut -d' ' -f2 | cut -d+ -f1) +$(type -P yosys)$" <<<"$output"

    mkdir tools
    doctor() { PATH=$PWD/tools XDG_DATA_HOME=$PWD/tools "$ROOT/build/binhls" doctor; }
    run -1 doctor
    [[ $output == *'verilator '*' missing'*'apt-get install gcc-arm-none-eabi'* ]]
    for tool in arm-none-eabi-gcc verilator g++ yosys; do
        ln -s /bin/true "tools/$tool"
    done
    run -0 doctor
    [[ $output == *'nextpnr-ecp5 is not installed'*'apt-get install openocd'* ]]
    ln -sf /bin/false tools/yosys
    run -1 doctor
    [[ $output == *'yosys failed'* ]]
}
