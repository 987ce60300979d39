#!/usr/bin/env bats
# binhls report: its pages in headless Chromium, and what it refuses.
# shellcheck disable=SC2016,SC2154 # The quotes hold jq, and bats sets $stderr.
load common

setup_file() {
    cd "$BATS_FILE_TMPDIR" || return
    "$ROOT/examples/demo/build.sh" "$PWD/kernel.elf"
    binhls translate -q kernel.elf --region 0x8400
    compile_for bare.a32 -O1 "$PROGRAMS/report/loops.c" -o loops.elf
}

setup() {
    enter_test_folder
    cp -r "$BATS_FILE_TMPDIR"/{kernel.elf,kernel.binhls,loops.elf} .
}

check_page() {
    "$ROOT/tests/report/check_page.py" "$@" 3>&- 4>&-
}

@test "a small region's page has the run's figures, and an instruction marks its nodes" {
    mkdir kernel.binhls/netlists
    echo '{"luts": 1234, "flip_flops": 5, "multipliers": 1}' >kernel.binhls/netlists/summary.json
    run -0 binhls report kernel.binhls --source "$ROOT/examples/demo"
    [[ $output == 'wrote kernel.report.html' ]]
    binhls run -q kernel.binhls --stats stats.json
    check_page small kernel
}

@test "a region of 1,000 operations is drawn whole" {
    binhls translate -q loops.elf --region large
    binhls report loops.binhls --no-run
    check_page large loops
}

@test "the loop accelerator's reservation tables hold every operation, in a valid order" {
    binhls translate -q "$(kernel_program idct.bare.a32.O2)" --target veal --region idct -o idct.binhls
    binhls translate -q kernel.elf --target veal --region 0x8400 --hints none --set veal.ccas=0
    binhls report idct.binhls --no-run
    binhls report kernel.binhls --no-run
    check_page veal kernel idct
}

@test "names and source lines stay text" {
    local name='<img src=x onerror=run()>"'\''&amp;'
    printf '%s' '</script><img/src/onerror="run()">'\''$&\u0041' >symbol.txt
    binhls translate -q loops.elf --region hostile
    arm-none-eabi-objcopy --redefine-syms <(printf 'hostile %s\xff\n' "$(<symbol.txt)") \
        loops.elf "$name.elf"
    binhls translate -q "$name.elf" --region "$(jq -r '.regions[0].entry' loops.binhls/manifest.json)"
    binhls report "$name.binhls" --source "$PROGRAMS"
    check_page hostile "$name"
}

@test "the scratchpad's map and the allocator's front show when the bundle has them" {
    compile_for bare.a32 -O2 "$PROGRAMS/heap/churn.c" -o churn.elf
    binhls heap -q churn.elf --population 10 --generations 3
    binhls spm -q churn.binhls --size 2K --mode static
    binhls report churn.binhls
    check_page steps churn
}

@test "a bundle without schedules still has its graphs" {
    rm kernel.binhls/regions/*/schedule.json
    jq 'del(.files[] | select(.path | endswith("schedule.json")))' kernel.binhls/manifest.json >older
    mv older kernel.binhls/manifest.json
    binhls report kernel.binhls --no-run
    check_page old kernel
}

@test "source files are read only within --source" {
    binhls report kernel.binhls --no-run
    grep -q 'kernel.c:12' kernel.report.html
    ends_with 1 grep -q 'gain \* voice' kernel.report.html
    mkdir linked copied
    ln -s "$ROOT/examples/demo/kernel.c" linked/
    binhls report kernel.binhls --no-run --source linked
    ends_with 1 grep -q 'gain \* voice' kernel.report.html
    { printf '\xef\xbb\xbf' && sed 's/$/\r/' linked/kernel.c; } >copied/kernel.c
    binhls report kernel.binhls --no-run --source linked --source copied
    binhls report kernel.binhls --no-run --source "$ROOT/examples" -o clean.html
    grep -q 'gain \* voice' kernel.report.html
    cmp clean.html kernel.report.html
}

@test "a run that is cut short gives a warning and no speedup, and an ELF file gives its profile" {
    run -0 binhls report kernel.binhls --max-cycles 1M
    [[ $output == *"did not finish"*'no speedup'* ]]
    ends_with 1 grep -q '"original_cycles"' kernel.report.html
    run -0 binhls report -q loops.elf
    [[ -z $output ]]
    grep -q '"name":"large"' loops.report.html
}

@test "only a report is ever replaced, and wrong usage is refused" {
    echo '<html>mine' >kernel.report.html
    refused '*kernel.report.html exists and is not a report*' binhls report kernel.binhls
    refused '*kernel.elf exists and is not a report*' binhls report kernel.elf -o kernel.elf
    refused '*inside the bundle*' binhls report kernel.binhls -o kernel.binhls/report.html
    refused '*cannot write missing/a.html*' binhls report kernel.binhls -o missing/a.html
    refused '*--source missing is not a folder*' binhls report kernel.binhls --source missing
    refused '*is not a bundle*' binhls report kernel.elf --no-run
    ends_with 2 binhls report kernel.binhls --no-run -- 1
}
