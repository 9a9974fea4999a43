"""A validator as a black box: which strings does Python's ipaddress take for an IPv4 address?

swfa regex --example 10.0.0.1 -- python3 examples/ipv4.py
"""

import ipaddress
import json
import sys

for line in sys.stdin:
    text: str = json.loads(line)
    try:
        ipaddress.IPv4Address(text)
        print("true", flush=True)
    except ValueError:
        print("false", flush=True)
