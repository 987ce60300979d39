#!/usr/bin/env bash
# Speeds up the base64 encoder of a prebuilt library. Works in the working directory.
set -euo pipefail
here=${0%/*}
set -x

arm-linux-gnueabihf-gcc -O2 -static "$here/driver.c" -lresolv -o driver.elf
binhls loops driver.elf --profile
binhls translate driver.elf --region __b64_ntop
binhls run driver.binhls --check --stats stats.json
