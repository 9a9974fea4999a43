"""A client of the swfa service. It carries questions and answers; the service does the learning.

>>> model = swfa.learn(lambda word: sum(x * x for x in word), alphabet=range(100))
>>> model([3, 4])
Fraction(25, 1)
"""

from .alphabets import Reals, Vectors
from .errors import Halted, Refused, SwfaError, Unreachable
from .learning import Progress, learn
from .model import Model, load
from .service import Service

__all__ = [
    "Halted",
    "Model",
    "Progress",
    "Reals",
    "Refused",
    "Service",
    "SwfaError",
    "Unreachable",
    "Vectors",
    "learn",
    "load",
]
