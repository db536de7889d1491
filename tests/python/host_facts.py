"""Seeded questions about cores, which `ttnn` and `ttgrid` must answer alike. They need no device.

Where ttnn is installed, `python host_facts.py > host_facts.txt` records its answers.
"""

import random


def random_ranges(ttnn, rng):
    """Ranges that do not overlap, but often touch."""
    ranges, taken, side = [], set(), rng.choice((2, 4, 6))
    for _ in range(rng.randint(1, 8)):
        x, y = rng.randrange(side), rng.randrange(side)
        last_x, last_y = x + rng.randrange(side), y + rng.randrange(side)
        cores = {(i, j) for i in range(x, last_x + 1) for j in range(y, last_y + 1)}
        if not cores & taken:
            taken |= cores
            ranges.append(ttnn.CoreRange(ttnn.CoreCoord(x, y), ttnn.CoreCoord(last_x, last_y)))
    return ranges


def shown(ttnn, answer):
    if isinstance(answer, ttnn.CoreCoord):
        return f"{answer.x:x}{answer.y:x}"
    if isinstance(answer, ttnn.CoreRange):
        return f"{shown(ttnn, answer.start)}-{shown(ttnn, answer.end)}"
    if isinstance(answer, ttnn.CoreRangeSet):
        answer = answer.ranges()
    if isinstance(answer, list | tuple):
        return "[" + " ".join(shown(ttnn, each) for each in answer) + "]"
    return str(answer)


def questions(ttnn, seed):
    rng = random.Random(seed)
    a, b = (ttnn.CoreRangeSet(random_ranges(ttnn, rng)) for _ in range(2))
    grid, row_wise = ttnn.CoreCoord(rng.randint(1, 8), rng.randint(1, 8)), rng.random() < 0.5
    units, count = rng.randrange(3 * a.num_cores()), rng.randint(0, grid.x * grid.y)
    return {
        "given": lambda: (a, b, grid, row_wise, units, count),
        "set": lambda: ttnn.CoreRangeSet(set(a.ranges())),
        "merge": lambda: a.merge(b),
        "subtract": lambda: a.subtract(b),
        "contains": lambda: [a.contains(b), a.contains(b.ranges()[0]), a.bounding_box().contains(b), a.contains(grid)],
        "cores": lambda: ttnn.corerange_to_cores(a, 9, row_wise),
        "first": lambda: ttnn.num_cores_to_corerangeset(count, grid, row_wise),
        "first cores": lambda: ttnn.grid_to_cores(count, grid.x, grid.y, row_wise)[-3:],
        "split grid": lambda: ttnn.split_work_to_cores(grid, units, row_wise),
        "split set": lambda: ttnn.split_work_to_cores(a, units, row_wise),
    }


def answers(ttnn):
    return [f"{seed} {name}: {shown(ttnn, ask())}" for seed in range(24) for name, ask in questions(ttnn, seed).items()]


if __name__ == "__main__":
    import ttnn

    print("\n".join(answers(ttnn)))
