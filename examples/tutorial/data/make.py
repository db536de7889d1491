#!/usr/bin/env python3
"""Writes the tutorial's inputs and expected results. They are small integers, which bfloat16 adds exactly."""

from pathlib import Path

import numpy as np

random = np.random.default_rng(1)
a, b = random.integers(-50, 50, (2, 32, 32))
x = random.integers(-50, 50, (256, 256))
arrays = {"a": a, "b": b, "a_plus_b": a + b, "x": x, "x_plus_x": x + x, "x_plus_b": x + np.tile(b, (8, 8))}
for name, values in arrays.items():
    np.save(Path(__file__).with_name(f"{name}.npy"), values.astype(np.int8))

error, delta = np.abs(a - b), 8
huber = np.where(error > delta, delta * (error - delta / 2), error**2 / 2)
np.save(Path(__file__).with_name("huber.npy"), huber.astype(np.float32))
