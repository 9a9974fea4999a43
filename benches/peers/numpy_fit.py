"""The CPU seconds of a spectral fit in NumPy, on a sample's commonest prefixes and suffixes."""

from collections import Counter

import numpy as np
from timing import cpu_seconds, request

given = request()
sample = [tuple(map(int, line.split()[1:])) for line in given["text"].splitlines()[1:]]


def commonest(parts: Counter[tuple[int, ...]]) -> dict[tuple[int, ...], int]:
    return {part: place for place, (part, _) in enumerate(parts.most_common(given["mask"]))}


def fit() -> object:
    words, cuts = Counter(sample), range(given["length"] + 2)
    rows = commonest(Counter(word[:cut] for word in sample for cut in cuts[: len(word) + 1]))
    columns = commonest(
        Counter(word[len(word) - cut :] for word in sample for cut in cuts[: len(word) + 1])
    )
    blocks = np.zeros((2 + max(max(word, default=0) for word in words), len(rows), len(columns)))
    for word, count in words.items():
        for cut in cuts[: len(word) + 1]:
            if (row := rows.get(word[:cut])) is None:
                break
            if (column := columns.get(word[cut:])) is not None:
                blocks[-1, row, column] = count
            if cut < len(word) and (column := columns.get(word[cut + 1 :])) is not None:
                blocks[word[cut], row, column] = count
    left, values, right = np.linalg.svd(blocks[-1])
    rank = given["rank"]
    return (left[:, :rank] / values[:rank]).T @ blocks[:-1] @ right[:rank].T


print(cpu_seconds(fit))
