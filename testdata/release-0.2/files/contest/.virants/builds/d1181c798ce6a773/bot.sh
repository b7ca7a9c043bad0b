#!/bin/sh
while read row && [ ${#row} -gt 1 ]; do :; done
[ "$row" = 0 ] || read move
while echo $((n % 5 + 1)) && read move; do n=$((n + 1)); done
