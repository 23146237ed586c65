"""Retakes the manual's pictures. Some are the screenshots of tests, which `make pictures` runs first."""

import math
import os
import tempfile

from desktop import BINARIES, PROJECT, SCREENSHOTS, Display, Program
from PIL import Image

# The level, the player's x and z, their heading, and the degrees that they look down.
VIEWS = {
    "yard": ("yard", -3.9, 19.8, 27, -7),
    "pump-room": ("pump_room", 0.9, -1.3, -14, 8),
    "aiming": ("workshop", 0, 1.8, 0, 18),
    "controls": ("workshop", 3.1, 2.7, 4, -2),
    "screws": ("workshop", -3.1, 2.7, -4, -2),
    "cart": ("workshop", -8.6, 6.6, -2, 12),
    "doors": ("workshop", 0, 19.2, 0, 6),
    "ladder": ("workshop", -6.2, 14.2, 55, 2),
    "ground": ("workshop", 0, 6.8, 0, 3),
}
HAND = [0, 1.3, 0.4]
# The prefab, where its handle is, the wrist's rotation, and the eye.
HANDS = {
    "open": ("knob", [0, 0, 9], [0, -60, -85], [0.05, 0.1, -0.25]),
    "lever": ("lever", [0, 0.39, 0], [0, 0, 0], [-0.2, 0.12, -0.13]),
    "wheel": ("valve_wheel", [0, 0.18, -0.13], [-20, 0, -80], [0.15, 0.12, -0.24]),
    "wrench": ("wrench", [-0.21, 0, -0.016], [15, 20, 0], [0.23, 0.1, -0.08]),
    "crate": ("crate", [-0.17, 0.03, -0.05], [0, 0, 0], [-0.24, 0.2, -0.24]),
    "ball": ("ball", [-0.05, 0, 0], [0, 0, 0], [-0.06, 0.2, -0.17]),
}
FROM_TESTS = {
    "menu": "menu-pause",
    "result": "job-result",
    "vr": "vr-holding",
    "signals": "signals-on",
    "objective": "yard-objective",
    **{f"editor-{step}": f"editor-{step}" for step in ("wiring", "preview", "path", "problems")},
}
# The view, and the Fulcrum tools window.
CROPS = {"editor-valve": (403, 107, 1190, 663), "editor-wires": (1058, 672, 1600, 790)}


def photograph(display, name, level, x, z, heading, pitch):
    playtest = f"""
        level = "data/levels/{level}.rgs"
        change = [{{ at = 0, node = "Player", position = [{x}, 0, {z}], rotation = [0, {heading}, 0] }}]
        input = [{{ at = 0, mouse.motion = [0, {pitch * 10}] }}, {{ at = 1, mouse.motion = [0, 0] }}]
    """
    # Signs are lettered one in each frame.
    return watch(display, name, playtest, 12)


def close_up(display, name, thing, handle, wrist, eye):
    """The right hand closes on a thing's handle, which is put at HAND, and is seen from `eye`, relative to that."""
    place, head = ([at + sign * by for at, by in zip(HAND, way, strict=True)] for way, sign in ((handle, -1), (eye, 1)))
    down, left = math.atan2(eye[1], math.hypot(eye[0], eye[2])), math.atan2(-eye[0], -eye[2])
    playtest = f"""
        level = "data/levels/workshop.rgs"
        spawn = [{{ name = "thing", prefab = "{thing}", position = {place} }}]
        [[input]]
        at = 0
        head = {head}
        head_rotation = {[math.degrees(down), math.degrees(left), 0]}
        right_hand = {HAND}
        right_hand_rotation = {wrist}
        right_grip = {int(name != "open")}
    """
    return watch(display, f"hand-{name}", playtest, 3).crop((285, 60, 995, 660))


def hands(display):
    sheet = Image.new("RGB", (1278, 720))
    for index, (name, view) in enumerate(HANDS.items()):
        picture = close_up(display, name, *view).resize((426, 360), Image.LANCZOS)
        sheet.paste(picture, (index % 3 * 426, index // 3 * 360))
    return sheet


def watch(display, name, playtest, seconds):
    with tempfile.NamedTemporaryFile("w", suffix=".toml") as file:
        file.write(f"seconds = 600\nevery = 1\n{playtest}")
        file.flush()
        game = Program([BINARIES / "fulcrum", "playtest", "--watch", "--trace", file.name], display.environment)
        game.until("t", lambda time: time > seconds)
        picture = display.screenshot(name)
        game.stop()
        return picture


def keep(name, picture):
    picture.thumbnail((1280, 720), Image.LANCZOS)
    picture.save(PROJECT / f"docs/images/{name}.png", optimize=True)


if __name__ == "__main__":
    for name, view in VIEWS.items():
        keep(name, photograph(Display(os.environ["DISPLAY"]), name, *view))
    keep("hands", hands(Display(os.environ["DISPLAY"])))
    for name, screenshot in FROM_TESTS.items():
        keep(name, Image.open(SCREENSHOTS / f"{screenshot}.png").convert("RGB"))
    for name, box in CROPS.items():
        keep(name, Image.open(SCREENSHOTS / f"{name}.png").convert("RGB").crop(box))
    pair = Image.new("RGB", (1280, 480))
    for left, moment in ((0, "before"), (640, "after")):
        pair.paste(Image.open(SCREENSHOTS / f"sphere-{moment}.png").crop((320, 140, 960, 620)), (left, 0))
    keep("dents", pair)
