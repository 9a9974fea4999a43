"""Prints a made-up log of a tank that a pump fills, as CSV."""

import random

chance, level, pump = random.Random(1), 0.0, 0.0
print("pump,level")
for _ in range(600):
    if chance.random() < 0.2:
        pump = chance.uniform(0, 5)
    level = 0.9 * level + 0.3 * pump
    print(f"{pump:.3f},{level + chance.gauss(0, 0.02):.3f}")
