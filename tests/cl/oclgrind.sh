#!/bin/sh
# Runs every kernel on a simulated device that checks memory accesses, races and API calls. oclgrind exits with 0
# whatever it finds, so its log decides.
set -eu
log=$(mktemp)
trap 'rm -f "$log"' EXIT
oclgrind --data-races --check-api --max-wgsize 256 --log "$log" "$1" kernels a_few_bricks_and_lines_match
cat "$log"
test ! -s "$log"
