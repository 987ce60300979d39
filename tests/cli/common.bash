# What the command-line tests share. Each test starts in an empty folder of its own, with binhls on
# its PATH. A suite that defines setup() itself calls enter_test_folder.
# shellcheck disable=SC2034,SC2154 # The suites read these variables, and bats sets others.
bats_require_minimum_version 1.5.0

ROOT=$(cd "${BASH_SOURCE[0]%/*}/../.." && pwd)
PROGRAMS=$ROOT/tests/programs
CORPUS=$ROOT/build/corpus
PATH=$ROOT/build:$PATH
ALL_BUILDS=$(echo {bare,linux}.{a32,thumb2}.O{0,s,2})

# Most models here run once, so their build takes longer than their run.
export BINHLS_QUICK_MODEL=1

enter_test_folder() {
    cd "$BATS_TEST_TMPDIR" || return
}

setup() {
    enter_test_folder
}

# fail WORDS...: fails the test, and says why.
fail() {
    echo "$*" >&2
    return 1
}

# ends_with STATUS COMMAND...: unlike `run`, it leaves the output alone, and works for `wait`.
ends_with() {
    local status=0
    "${@:2}" || status=$?
    ((status == $1)) || fail "${*:2} ended with status $status, not $1"
}

# by_length SHORT LONG: prints the first under `make test`, and the second under `make test-long`.
by_length() {
    if [[ ${LONG_TESTS:-} ]]; then echo "$2"; else echo "$1"; fi
}

# compile_for TARGET GCC_ARGUMENTS...: a target of tests/kernels/README.md, or a dynamically linked,
# position-independent Linux program.
compile_for() {
    local compiler
    case $1 in
    bare.a32) compiler=(arm-none-eabi-gcc --specs=rdimon.specs -mcpu=arm926ej-s -marm) ;;
    bare.thumb2) compiler=(arm-none-eabi-gcc --specs=rdimon.specs -march=armv7-a -mthumb) ;;
    linux.a32) compiler=(arm-linux-gnueabi-gcc -static -marm) ;;
    linux.thumb2) compiler=(arm-linux-gnueabihf-gcc -static -mthumb) ;;
    pie.thumb2) compiler=(arm-linux-gnueabihf-gcc -pie -fPIE -mthumb) ;;
    *) fail "there is no target $1" || return ;;
    esac
    "${compiler[@]}" -g -Wall -Wextra -Werror "${@:2}"
}

# kernel_program NAME: builds a program of tests/kernels/rules.mk, and prints its path.
kernel_program() {
    make -s -C "$ROOT" "BUILD=$BATS_FILE_TMPDIR" "$BATS_FILE_TMPDIR/kernels/$1.elf" >&2 &&
        echo "$BATS_FILE_TMPDIR/kernels/$1.elf"
}

# translatable_loops ELF [FUNCTION...]: the addresses of their outermost loops, or of all.
translatable_loops() {
    binhls loops --json "$1" | jq -r '.loops[] | select(.translatable and .depth == 1) |
        select($ARGS.positional == [] or (.name // "" | split("+")[0] | IN($ARGS.positional[]))) |
        .address' --args "${@:2}"
}

# translate_regions NAME.elf WHERE... [--OPTION...]: writes NAME.binhls. All from the first option
# on goes to binhls as it is.
translate_regions() {
    local program=$1 regions=()
    shift
    while [[ $# -gt 0 && $1 != -* ]]; do
        regions+=(--region "$1")
        shift
    done
    binhls translate "$program" "${regions[@]}" "$@"
}

# run_checked BUNDLE [OPTION...] [-- ARGS...]: the bundle passes --check, offloads something, and
# prints what its original prints under qemu-arm. Leaves stats.json and output.txt.
run_checked() {
    local bundle=$1 options=()
    shift
    while [[ $# -gt 0 && $1 != -- ]]; do
        options+=("$1")
        shift
    done
    binhls run "$bundle" --check --no-compare --stats stats.json "${options[@]}" "$@" >output.txt &&
        emulate "$bundle/original.elf" "${@:2}" >expected.txt &&
        diff expected.txt output.txt &&
        stats_hold 'any(.regions[]; .offloads > 0) and .checked_entries > 0'
}

# emulate ELF [ARGS...]: runs it under qemu-arm, on a core without NEON, as the simulator's is, and
# without the descriptors that bats holds open.
emulate() {
    env -i "$(command -v qemu-arm)" -cpu cortex-a15,neon=off -L /usr/arm-linux-gnueabihf "$@" \
        3>&- 4>&-
}

# runs_without_accelerator BUNDLE: under qemu-arm, both of its programs print the same.
runs_without_accelerator() {
    emulate "$1/original.elf" >expected.txt && emulate "$1/program.elf" >output.txt &&
        diff expected.txt output.txt
}

passes_lint() {
    local sources
    mapfile -t sources < <(find "$1" -name '*_pkg.sv' | sort
        find "$1" -name '*.sv' ! -name '*_pkg.sv')
    verilator --lint-only -Wall --top-module accelerator "${sources[@]}"
}

# for_each_bundle COMMAND [ARGUMENT...]: runs COMMAND BUNDLE ARGUMENT... for every bundle that
# setup_file has left.
for_each_bundle() {
    local bundle
    for bundle in "$BATS_FILE_TMPDIR"/*.binhls; do
        echo "in ${bundle##*/}:"
        "$1" "$bundle" "${@:2}"
    done
}

# stats_hold FILTER [JQ_OPTIONS...]: the jq filter is true of stats.json.
stats_hold() {
    jq -e "$@" stats.json >/dev/null || fail "not true: $1"$'\n'"$(jq -c '.regions[]' stats.json)"
}

# total FUNCTION KEY: adds up a counter of stats.json over the function's regions.
total() {
    jq --arg name "$1" --arg key "$2" '[.regions[] |
        select(.name // "" | split("+")[0] == $name) | .[$key]] | add // 0' stats.json
}

# await COMMAND...: repeats the command until it succeeds. The limit is only against a hang.
await() {
    local tries
    for ((tries = 0; tries < 6000; tries++)); do
        "$@" && return
        sleep 0.05
    done
    fail "waited in vain for: $*"
}

# offloaded FUNCTION...: by stats.json, each of them ran in hardware.
offloaded() {
    local name
    for name; do
        (($(total "$name" offloads) > 0)) || fail "$name was never offloaded" || return
    done
}

# refused PATTERN COMMAND...: the command ends with status 1, prints nothing, says one line that
# matches the glob on standard error, and leaves the working directory as it was.
refused() {
    local before
    before=$(folder_state)
    run --separate-stderr -1 "${@:2}" || return
    # shellcheck disable=SC2053 # It is a pattern.
    [[ $stderr == $1 && ${#stderr_lines[@]} -eq 1 && -z $output ]] ||
        fail "expected one line like '$1', not: $output$stderr" || return
    diff <(echo -n "$before") <(echo -n "$(folder_state)")
}

# bats keeps a command's standard error in the test's folder.
folder_state() {
    find . -mindepth 1 ! -name 'separate-stderr-*' -printf '%p %y %s %T@\n' | sort
}

# build_board_server BUNDLE: writes ./serve, which tests/board/serve.cpp explains. The cache has only
# eight lines, so that it evicts some during a run. The build is also the lint.
build_board_server() {
    "$ROOT/tests/board/build-server" serve -Wall --top-module board \
        -GCLOCK_HZ=4 -GBAUD=1 -GCACHE_BYTES=256 \
        -GSWITCHES="$(jq '[.regions[].edges[]] | length' "$1"/manifest.json)" \
        "$1"/rtl/*/*_pkg.sv "$ROOT/build/rtl/board/link_pkg.sv" \
        -f <(find "$PWD/$1/" "$ROOT"/rtl/{cache,board} -name '*.sv' ! -name '*_pkg.sv')
}
