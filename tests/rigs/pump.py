"""The level that the editor made from Blender's machine. It ends when the wheel is open and the bolt is out."""

import math

from desktop import BINARIES, PROJECT, traced

LEVEL = PROJECT / "tests/fixtures/machine/data/levels/pump.rgs"
PROBES = traced(
    *("Wheel.handle", "Wheel.pivot", "Wheel.held", "Hatch.signal"),
    *("Bolt.handle", "Bolt.held", "Bolt.free", "Finish.done"),
)
# What to turn anticlockwise, and the probe that is 1 when that is done.
STEPS = (("Wheel", "Hatch.signal"), ("Bolt", "Bolt.free"))
# Metres along Z, where the player stands a step from the machine.
STAND = 0.3


def start(display, launch):
    player = traced("menu", "Player.position", "Player.head", "Player.gaze", "Player.velocity.length")
    game = launch(BINARIES / "fulcrum", LEVEL, *PROBES, *player)
    game.window = display.window("^Fulcrum$")
    display.xdotool("windowsize", game.window, 640, 400, "windowactivate", "--sync", game.window)
    game.settle()
    return game


def aim_error(game, part):
    """Degrees that the view must turn to the right and down."""
    to = [at - eye for at, eye in zip(game[f"{part}.handle"], game["Player.head"], strict=True)]
    angles = [(math.atan2(x, z), math.atan2(y, math.hypot(x, z))) for x, y, z in (game["Player.gaze"], to)]
    return [math.degrees(now - wanted) for now, wanted in zip(*angles, strict=True)]


def walk_by_keys(display, game, metres):
    display.xdotool("keydown", "w")
    game.until("Player.position", lambda feet: feet[2] > metres)
    display.xdotool("keyup", "w")
    game.until("Player.velocity.length", lambda speed: speed == 0)


def turn_by_mouse(display, game, part, probe):
    def move(right, down):
        display.xdotool("mousemove_relative", "--", round(right), round(down))
        game.settle(2)

    def aim():
        error = aim_error(game, part)
        return math.hypot(*error) < 0.5 or move(*(degrees * 8 for degrees in error))

    game.wait(aim, f"the aim at {part}")
    display.xdotool("mousedown", 1)
    game.until(f"{part}.held", bool)
    game.wait(lambda: game[probe] == 1 or move(-150, 0), probe)
    display.xdotool("mouseup", 1)
    game.settle()
