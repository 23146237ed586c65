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


def run(*arguments, **variables):
    """The lines that the benchmarks print in a scripted headset, without those of its runtime."""
    with tempfile.TemporaryDirectory() as folder:
        environment = {**os.environ, **Scripted(None, None, Path(folder)).variables, **variables}
        command = [sys.argv[1], *arguments]
        lines = subprocess.run(command, env=environment, capture_output=True, text=True, check=True).stdout
    return [line for line in lines.splitlines() if not line.startswith(("xr ", "["))]


def measure(*arguments, **variables):
    """For each view: seconds, draw calls and triangles. Mesa's driver that does nothing leaves only our own time."""
    return json.loads(run("frames", *arguments, **NO_DRIVER, **variables)[-1])["views"]


def row(name, ours, baseline, unit, figure, most):
    verdict = f"at most {most} {'met' if figure <= most else 'MISSED'}" if most else ""
    print(f"{name:<58} {ours:>10.1f} {unit} {baseline:>10.1f} {unit} {ours / baseline:>7.3f}  {verdict}")


if __name__ == "__main__":
    print(*run("uploads"), *run("stereo", **NO_DRIVER), sep="\n")
    for level in ("workshop", "yard", "pump_room"):
        merged, unmerged = measure(level), measure(level, FULCRUM_NO_MERGING="1")
        plain = measure(level, FULCRUM_NO_MERGING="1", FULCRUM_PLAIN_EYES="1")
        calls, triangles = ([max(view[what] for view in views) for views in (merged, plain)] for what in (1, 2))
        busiest = max(range(len(plain)), key=lambda view: plain[view][1])
        ours, *others = (views[busiest][0] * 1e6 for views in (merged, plain, unmerged))
        row(f"{level}: most draw calls in a stereo frame / plain", *calls, "  ", calls[0], 300)
        row("  most triangles, in thousands / plain", *(it / 1000 for it in triangles), "  ", 0, None)
        row("  CPU time of its busiest frame / plain", ours, others[0], "µs", ours / others[0], level == "yard" and 0.4)
        row("  the same / unmerged, with shared shadow maps", ours, others[1], "µs", 0, None)
        if level == "yard":
            empty = measure(level, "empty", FULCRUM_NO_MERGING="1", FULCRUM_PLAIN_EYES="1")[busiest][0] * 1e6
            row("  two eyes that draw no mesh and no shadow / plain", empty, others[0], "µs", 0, None)
