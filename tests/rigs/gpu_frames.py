"""Times each shipped level's stereo frames on this display's own GPU. Its argument is the benchmarks' binary."""

import json
import math
import statistics

from frames import PLAIN, run
from scripted import DEPTH, MASK, OPENGL, WORLD

SIZE = [2064, 2208]


def corners(field):
    """What a lens hides, as a tenth of the view: a triangle in each corner."""
    left, right, up, down = map(math.tan, field)
    share = math.sqrt(0.1 / 2)
    sides = [
        [(low, low + share * (high - low)), (high, high - share * (high - low))]
        for low, high in ((left, right), (down, up))
    ]
    return [[[x, y], [inner_x, y], [x, inner_y]] for x, inner_x in sides[0] for y, inner_y in sides[1]]


def measure(level, *words, scale=1, is_masked=True, **variables):
    """The driver's name, and the milliseconds of each view: until it was handed over, and until it was drawn."""
    world = {"size": [int(side * scale) for side in SIZE], "extensions": [OPENGL, DEPTH, MASK]}
    world["hidden"] = [corners(field) if is_masked else [] for field in WORLD["fields_of_view"]]
    driver, line = run("frames", level, "gpu", *words, world=world, **variables)[-2:]
    return driver, [[view[what] * 1000 for view in json.loads(line)["views"]] for what in (3, 4)]


def row(name, *arguments, **options):
    driver, times = measure(*arguments, **options)
    print(f"{name:<36}", *(f"{statistics.median(it):>8.1f} {max(it):>6.1f}" for it in times), f"  {driver}", flush=True)


if __name__ == "__main__":
    print(f"{'ms: the median view, and the worst':<36} {'handed over':>15} {'drawn':>15}")
    for level in ("workshop", "pump_room", "yard"):
        row(level, level)
    row("  low quality", "yard", "low")
    row("  55% of the width", "yard", scale=0.55)
    row("  no mask from the runtime", "yard", is_masked=False)
    row("  plain", "yard", **PLAIN)
    row("  no mesh and no shadow", "yard", "empty", **PLAIN)
