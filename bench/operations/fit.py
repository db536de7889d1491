"""Fits constants of chip/timing.c to recorded operations, by coordinate descent."""

import math
import statistics
from collections.abc import Sequence

import recordings
from recordings import Recording
from table import ARCHS

# What Wormhole's documentation gives, or else a guess. So few rows would let a constant wander, were it not held here.
FIRST_VALUES = {
    "kernel_start": 200,
    "call": 12,
    "block": 5,
    "l1_load": 8,
    "l1_store": 5,
    "init": 30,
    "dram_partial_write": 32,
}
PULL = 0.02
STEPS = (1.6, 1.25, 1.1)

Constants = dict[str, int]


def loss(fitted: Sequence[Recording], constants: Constants) -> float:
    distance = sum(math.log(constants[name] / first) ** 2 for name, first in FIRST_VALUES.items())
    return statistics.fmean(map(abs, recordings.log_errors(fitted, constants))) + PULL * distance


def scaled(value: int, factor: float) -> int:
    return math.ceil(value * factor) if factor > 1 else max(1, math.floor(value * factor))


def descend(fitted: Sequence[Recording]) -> Constants:
    best, least = FIRST_VALUES, loss(fitted, FIRST_VALUES)
    for step in STEPS:
        for name in FIRST_VALUES:
            for factor in step, 1 / step:
                start = best
                while (found := loss(fitted, tried := best | {name: scaled(best[name], factor)})) < least:
                    best, least = tried, found
                if best != start:
                    break
    return best


def print_constants(fitted: Sequence[Recording]) -> None:
    for arch in ARCHS:
        if of_chip := [one for one in fitted if one.row.arch == arch]:
            print(f"\n{arch}:", *(f"    .{name} = {value}," for name, value in descend(of_chip).items()), sep="\n")
