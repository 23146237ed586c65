"""Monado, with a headset and two controllers that a test moves. Poses are in OpenXR's axes."""

import math
import os
import struct
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

from desktop import PROJECT, TARGET, Display, Program, unpainted

HOME = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache")) / "fulcrum/monado"
UPRIGHT = (0, 0, 0, 1)
# Left, right, up and down in radians, as a Quest has them.
ASYMMETRIC = ((-0.94, 0.70, 0.77, -0.96), (-0.70, 0.94, 0.77, -0.96))
EYE_OFFSETS = (-0.0315, 0.0315)
# The compositor puts each eye's picture on the remote headset's own display: 85° across 65 x 70 mm.
DISPLAY_TANGENTS = (math.tan(math.radians(42.5)), math.tan(math.radians(42.5)) * 70 / 65)
# Runs inside the runtime's network namespace, and passes packets to its remote driver.
RELAY = """
import socket, sys
with socket.create_connection(("127.0.0.1", 4242), 10) as driver:
    driver.makefile("rb").read(752)
    while packet := sys.stdin.buffer.read(376):
        driver.sendall(packet)
"""


def yaw(degrees):
    return (0, math.sin(math.radians(degrees) / 2), 0, math.cos(math.radians(degrees) / 2))


def pose(position, rotation=UPRIGHT):
    return struct.pack("<7f", *rotation, *position)


@dataclass
class Hand:
    position: tuple
    trigger: float = 0
    squeeze: float = 0
    stick: tuple = (0, 0)
    b: bool = False
    tracked: bool = True
    rotation: tuple = UPRIGHT
    # Of Monado's own model of a hand, the little finger's first. None has no hand tracking.
    curls: tuple | None = None

    def pack(self):
        controls = self.trigger, self.squeeze, self.squeeze, *self.stick, 0, 0, 0
        numbers = struct.pack("<19f", *[0] * 6, *(self.curls or [0] * 5), *controls)
        flags = [self.curls is not None, self.tracked, 0, 0, 0, 0, self.b, self.b]
        flags += [self.trigger > 0.9, self.trigger > 0, 0, any(self.stick)]
        return pose(self.position, self.rotation) + numbers + bytes(map(int, flags)) + bytes(4)


class Monado:
    def __init__(self, **variables):
        variables = {"XR_DIR": HOME, "XR_BIND": f"{PROJECT}:{TARGET}", **unpainted(), **variables}
        as_root = [] if os.geteuid() == 0 else ["sudo"]
        self.script = [
            *as_root,
            "env",
            *(f"{name}={value}" for name, value in variables.items()),
            PROJECT / "tests/rigs/monado.sh",
        ]
        self.command("setup")
        self.command("start")
        self.display = Display(":77", [*self.script, "host"])
        self.relay = subprocess.Popen([*self.script, "host", sys.executable, "-c", RELAY], stdin=subprocess.PIPE)
        self.programs = []
        self.head = pose((0, 1.6, 0))
        self.left, self.right = Hand((-0.2, 1.3, -0.4)), Hand((0.2, 1.3, -0.4))
        self.send()

    def command(self, word):
        subprocess.run([*self.script, word], check=True)

    def send(self):
        eyes = zip(ASYMMETRIC, EYE_OFFSETS, strict=True)
        views = b"".join(struct.pack("<4f", *fov) + pose((offset, 0, 0)) + bytes(4) for fov, offset in eyes)
        self.relay.stdin.write(
            b"mndrmt3\0" + views + self.head + struct.pack("<?3x", True) + self.left.pack() + self.right.pack()
        )
        self.relay.stdin.flush()

    def launch(self, *command):
        """`command` may begin with settings for `env`."""
        self.programs.append(Program([*self.script, "run", "env", *command], self.display.environment))
        return self.programs[-1]

    def __enter__(self):
        return self

    def __exit__(self, *_):
        for program in reversed(self.programs):
            program.stop()
        self.relay.stdin.close()
        self.relay.wait()
        self.command("stop")
