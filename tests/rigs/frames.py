"""Runs the benchmarks that draw, such as each shipped level's stereo frames. Its argument is the benchmarks' binary."""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from scripted import Scripted

# With its own thread, that driver overruns a buffer.
NO_DRIVER = {"GALLIUM_NOOP": "1", "GALLIUM_THREAD": "0"}
UNMERGED = {"FULCRUM_NO_MERGING": "1"}
PLAIN = {**UNMERGED, "FULCRUM_PLAIN_EYES": "1"}


def run(*arguments, world=None, **variables):
    """The lines that the benchmarks print in a scripted headset, without those of its runtime."""
    with tempfile.TemporaryDirectory() as folder:
        headset = Scripted(None, None, Path(folder))
        headset.cue(**world or {})
        environment = {**os.environ, **headset.variables, **variables}
        command = [sys.argv[1], *arguments]
        lines = subprocess.run(command, env=environment, capture_output=True, text=True, check=True).stdout
    return [line for line in lines.splitlines() if not line.startswith(("xr ", "["))]


def measure(*arguments, **variables):
    """For each view: seconds, draw calls and triangles. Mesa's driver that does nothing leaves only our own time."""
    return json.loads(run("frames", *arguments, **NO_DRIVER, **variables)[-1])["views"]


def compare(level, rounds):
    """The most draw calls and triangles, ours and plain, and the µs of each way of drawing the busiest view."""
    ways = [([], {}), ([], PLAIN), ([], UNMERGED), (["empty"], PLAIN), (["moving"], UNMERGED)]
    tours = [measure(level, *words, **variables) for words, variables in ways[:2]]
    most = [[max(view[what] for view in views) for views in tours] for what in (1, 2)]
    busiest = str(max(range(len(tours[1])), key=lambda view: tours[1][view][1]))
    runs = [[measure(level, "only", busiest, *words, **variables) for words, variables in ways] for _ in range(rounds)]
    # A busy machine doubles the times for seconds on end, and never shortens them.
    return *most, [min(view[0] for it in runs for view in it[way]) * 1e6 for way in range(len(ways))]


def row(name, ours, baseline, unit, figure, most):
    verdict = f"at most {most} {'met' if figure <= most else 'MISSED'}" if most else ""
    print(f"{name:<58} {ours:>10.1f} {unit} {baseline:>10.1f} {unit} {ours / baseline:>7.3f}  {verdict}")


if __name__ == "__main__":
    print(*run("uploads"), *run("stereo", **NO_DRIVER), sep="\n")
    for level in ("workshop", "yard", "pump_room"):
        calls, triangles, times = compare(level, 4 if level == "yard" else 1)
        ours, plain, unmerged, empty, moving = times
        row(f"{level}: most draw calls in a stereo frame / plain", *calls, "  ", calls[0], 300)
        row("  most triangles, in thousands / plain", *(it / 1000 for it in triangles), "  ", 0, None)
        row("  CPU time of its busiest frame / plain", ours, plain, "µs", ours / plain, level == "yard" and 0.4)
        row("  the same / unmerged, with shared shadow maps", ours, unmerged, "µs", 0, None)
        row("  two eyes that draw no mesh and no shadow / plain", empty, plain, "µs", 0, None)
        row("  only what moves, and its shadows / plain", moving, plain, "µs", 0, None)
