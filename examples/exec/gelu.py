"""Puts two ways to compute GELU under test:

    verify ulp gelu --type float64 --from -8 --to 8 --max-ulp 200 --exec 'python3 gelu.py erf'
    verify ulp gelu --type float64 --from -8 --to 8 --max-ulp 200 --exec 'python3 gelu.py erfc'

The first fails, because 1 + erf loses the left tail. The second passes.
Floats come and go as raw little-endian bytes, one result for each input.
"""

import math
import struct
import sys

FORMULAS = {
    "erf": lambda x: x / 2 * (1 + math.erf(x / math.sqrt(2))),
    "erfc": lambda x: x / 2 * math.erfc(-x / math.sqrt(2)),
}

if len(sys.argv) != 2 or sys.argv[1] not in FORMULAS:
    sys.exit("usage: gelu.py erf|erfc")
gelu = FORMULAS[sys.argv[1]]
while block := sys.stdin.buffer.read(8 * 4096):
    results = [gelu(x) for (x,) in struct.iter_unpack("<d", block)]
    sys.stdout.buffer.write(struct.pack(f"<{len(results)}d", *results))
