"""A room's temperature after a series of [heater kW, outside °C], one pair for each hour."""

import json
import sys

for line in sys.stdin:
    air = walls = 18.0
    for heater, outside in json.loads(line):
        air, walls = (
            air + 0.3 * (walls - air) + 0.1 * (outside - air) + 2.5 * heater,
            walls + 0.1 * (air - walls),
        )
    print(air, flush=True)
