#!/usr/bin/env bats
# binhls explore, on an accelerator that is small enough to synthesize quickly.
load common

SWEEP=(--sweep 'code_cache=2,1' --sweep 'load_streams=1,2')

setup_file() {
    cd "$BATS_FILE_TMPDIR" || return
    printf '%s\n' '[veal]' ccas=0 integer_units=1 registers=2 max_interval=4 load_streams=2 \
        load_generators=1 store_streams=1 store_generators=1 float_units=0 >small.ini
    # shellcheck disable=SC2016 # No shell may expand it.
    cp "$(kernel_program wvec.bare.a32.O2)" '=a "<b>&, $x.elf'
}

explore() {
    binhls explore "$BATS_FILE_TMPDIR"/*.elf --platform "$BATS_FILE_TMPDIR/small.ini" "$@"
}

@test "a sweep is spread by GNU parallel, resumed, and written as CSV and SVG" {
    explore "${SWEEP[@]}" --commands >commands
    [[ $(wc -l <commands) -eq 6 ]] # four runs, and two sizes of hardware
    head -n 3 commands | PARALLEL_HOME=$PWD parallel -j 2 >>sweep/results.jsonl
    printf '{"point": "cut sh' >>sweep/results.jsonl
    diff <(explore "${SWEEP[@]}" --commands) <(tail -n 3 commands)

    explore "${SWEEP[@]}" >printed
    grep -E '^load_streams +1 +[0-9,]+ +1\.00$' printed
    [[ -z $(explore "${SWEEP[@]}" --commands) && -z $(explore "${SWEEP[@]}" --quiet) ]]
    explore "${SWEEP[@]}" --json |
        jq -e '.variants | length == 4 and all(.luts > 1000) and any(.speedup > 1.5)'
    python3 - <<'PYTHON'
import csv
from xml.etree import ElementTree

name = '=a "<b>&, $x'
rows = {(row["resource"], row["value"]): row for row in csv.DictReader(open("sweep/sweep.csv"))}
one, two = rows["load_streams", "1"], rows["load_streams", "2"]
assert len(rows) == 4 and one["program"] == "'" + name
assert float(two["speedup"]) > 1.5
assert int(rows["code_cache", "1"]["luts"]) == int(two["luts"]) > 1000
for plot, text in (("code_cache", name), ("load_streams", name), ("area", "load_streams")):
    assert text in ElementTree.parse(f"sweep/{plot}.svg").getroot().itertext()
PYTHON
    [[ $(explore "${SWEEP[@]}" --commands -- 1 | wc -l) -eq 4 ]] # the areas still hold
}

@test "a point is measured anew after a change to binhls or to a folder of --dir" {
    mkdir -p data/below work
    echo 1 >data/below/input
    cd work
    points() { explore --sweep code_cache=1 --dir .. -o ../results --commands | cut -d ' ' -f 4; }
    points >first
    echo >../results/results.jsonl
    diff first <(points)

    echo 2 >../data/below/input
    points >second
    [[ $(grep -cFf first second) -eq 1 && $(wc -l <second) -eq 2 ]] # the area still holds

    cp "$(command -v binhls)" binhls
    PATH=$PWD:$PATH points | diff second -
    echo >>binhls
    PATH=$PWD:$PATH points >third
    [[ $(wc -l <third) -eq 2 ]]
    run -1 grep -Ff second third
}

@test "a bad sweep is refused before anything is written" {
    refused '*veal.units*' explore --sweep units=1,2
    refused '*registers*' explore --sweep registers=4,999
    refused '*--sweep takes RESOURCE=VALUE*' explore --sweep registers
    refused '*names ccas twice*' explore --sweep ccas=0 --sweep ccas=1
    refused '*has no point 00*' explore "${SWEEP[@]}" --point 00
}
