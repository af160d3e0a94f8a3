"""Answer one question with one library in a new process, with cold caches. Imports are not timed."""

import gc
import hashlib
import sys
import warnings
from fractions import Fraction
from importlib import import_module
from time import perf_counter

warnings.simplefilter("ignore")  # dyce calls its own functions experimental.
library, question = sys.argv[1:]
module = import_module(f"benchmarks.odds.with_{library}")
gc.collect()
start = perf_counter()
answers = getattr(module, question)()
seconds = perf_counter() - start


def fractions(answer):
    if isinstance(answer, Fraction | int):
        return Fraction(answer)
    weights = module.weights(answer)
    return sorted(
        (value, Fraction(weight, sum(weights.values()))) for value, weight in weights.items() if weight
    )


print(seconds, hashlib.sha256(repr([fractions(answer) for answer in answers]).encode()).hexdigest())
