#!/usr/bin/env bash
# Build every program of a list against Debian's prebuilt static ARM libraries.
#
# Usage: build.sh OUTDIR [LIST]    by default programs.tsv, from this folder
#
# Writes OUTDIR/NAME.ARCH.elf and OUTDIR/NAME.ARCH.expected (its stdout under qemu-arm)
# for ARCH in armel and armhf, skipping what is up to date. Each program takes
# [SEED [PERCENT]], for another input and a smaller one. Packages are unpacked into a
# cache folder; the system's apt state is not touched.
set -euo pipefail

if [[ $# -lt 1 || $# -gt 2 ]]; then
    echo "usage: $0 OUTDIR [LIST]" >&2
    exit 2
fi

here=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
list=$here/${2:-programs.tsv}
cache=${XDG_CACHE_HOME:-$HOME/.cache}/binhls-corpus
mkdir -p "$1" "$cache"
out=$(cd "$1" && pwd)
qemu=$(command -v qemu-arm) || {
    echo "$0: qemu-arm is not installed" >&2
    exit 1
}

declare -A triplet=([armel]=arm-linux-gnueabi [armhf]=arm-linux-gnueabihf)
declare -A cpu=([armel]="arm926,vfp=off" [armhf]="cortex-a9,neon=off")
declare -A updated=()

# private_apt ARCH ARGS...: apt-get with its lists and state kept in the cache.
private_apt() {
    local arch=$1 dir=$cache/$1/apt
    shift
    mkdir -p "$dir/state/lists/partial" "$dir/cache/archives/partial"
    touch "$dir/status"
    apt-get -qq -o "Dir::State=$dir/state" -o "Dir::State::status=$dir/status" \
        -o "Dir::Cache=$dir/cache" -o "APT::Architecture=$arch" \
        -o "APT::Architectures=$arch" "$@"
}

# unpack ARCH PACKAGE: leave the package's files in the cache under ARCH/PACKAGE.
unpack() {
    local arch=$1 package=$2 work
    [[ -d $cache/$arch/$package ]] && return
    if [[ -z ${updated[$arch]:-} ]]; then
        private_apt "$arch" update
        updated[$arch]=yes
    fi
    work=$(mktemp -d "$cache/$arch/download.XXXXXX")
    chmod 777 "$work" # apt downloads as an unprivileged user when run by root
    (cd "$work" && private_apt "$arch" download "$package")
    dpkg-deb -x "$work"/*.deb "$work/root"
    dpkg-deb -f "$work"/*.deb Version >"$work/root/VERSION"
    mv -T "$work/root" "$cache/$arch/$package"
    rm -r "$work"
}

# build NAME ARCH PACKAGES FLAGS: link one program and record its output.
build() {
    local name=$1 arch=$2 elf=$out/$1.$2.elf expected=$out/$1.$2.expected
    local package root packages flags search=()
    read -ra packages <<<"$3"
    read -ra flags <<<"$4"
    if [[ $here/$name.c -nt $elf || $here/inputs.h -nt $elf || $list -nt $elf ]]; then
        echo "building $name.$arch"
        for package in "${packages[@]}"; do
            unpack "$arch" "$package"
            root=$cache/$arch/$package/usr
            search+=(-isystem "$root/include" -isystem "$root/include/${triplet[$arch]}"
                -L "$root/lib/${triplet[$arch]}")
        done
        (cd "$here" && "${triplet[$arch]}-gcc" -O2 -Wall -Wextra -Werror -static "${search[@]}" \
            -o "$elf.tmp" "$name.c" "${flags[@]}")
        mv "$elf.tmp" "$elf"
    fi
    if [[ $elf -nt $expected ]]; then
        env -i "$qemu" -cpu "${cpu[$arch]}" "$elf" >"$expected.tmp"
        mv "$expected.tmp" "$expected"
    fi
}

while IFS=$'\t' read -r -u 3 name package_list link_flags; do
    [[ -z $name || $name == \#* ]] && continue
    for arch in armel armhf; do
        build "$name" "$arch" "$package_list" "$link_flags"
    done
done 3<"$list"
