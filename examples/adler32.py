"""A black box: the upper half of zlib's Adler-32 checksum. It has 3 states modulo 65521.

swfa learn --integers 0..255 --modulus 65521 -- python3 examples/adler32.py
"""

import json
import sys
import zlib

for line in sys.stdin:
    word: list[int] = json.loads(line)
    print(zlib.adler32(bytes(word)) >> 16, flush=True)
