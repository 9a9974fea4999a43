"""A black box: the length of a string in UTF-8. It has 2 states, and a guard with 3 borders.

swfa learn --text -- python3 examples/utf8_length.py
"""

import json
import sys

for line in sys.stdin:
    word: str = json.loads(line)
    print(len(word.encode()), flush=True)
