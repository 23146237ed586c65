"""Retakes the manual's pictures. Some are the screenshots of tests, which `make pictures` runs first."""

import os
import tempfile

from desktop import BINARIES, PROJECT, SCREENSHOTS, Display, Program
from PIL import Image

# The level, the player's x and z, their heading, and the degrees that they look down.
VIEWS = {
    "yard": ("yard", -3.9, 19.8, 27, -7),
    "aiming": ("workshop", 0, 1.8, 0, 18),
    "controls": ("workshop", 3.1, 2.7, 4, -2),
    "screws": ("workshop", -3.1, 2.7, -4, -2),
    "cart": ("workshop", -8.6, 6.6, -2, 12),
    "doors": ("workshop", 1.7, 1.2, 180, 6),
    "ladder": ("workshop", -6.2, 14.2, 55, 2),
    "ground": ("workshop", 0, 6.8, 0, 3),
}
FROM_TESTS = {
    "menu": "menu-pause",
    "signals": "signals-on",
    "objective": "yard-objective",
    **{f"editor-{step}": f"editor-{step}" for step in ("wiring", "preview", "path", "problems")},
}
# The view, and the Fulcrum tools window.
CROPS = {"editor-valve": (403, 107, 1190, 663), "editor-wires": (1058, 672, 1600, 790)}


def photograph(display, name, level, x, z, heading, pitch):
    with tempfile.NamedTemporaryFile("w", suffix=".toml") as file:
        file.write(f"""
            level = "data/levels/{level}.rgs"
            seconds = 600
            every = 1
            change = [{{ at = 0, node = "Player", position = [{x}, 0, {z}], rotation = [0, {heading}, 0] }}]
            input = [{{ at = 0, mouse.motion = [0, {pitch * 10}] }}, {{ at = 1, mouse.motion = [0, 0] }}]
        """)
        file.flush()
        game = Program([BINARIES / "fulcrum", "playtest", "--watch", "--trace", file.name], display.environment)
        # Signs are lettered one in each frame.
        game.until("t", lambda time: time > 12)
        picture = display.screenshot(name)
        game.stop()
        return picture


def keep(name, picture):
    picture.thumbnail((1280, 720), Image.LANCZOS)
    picture.save(PROJECT / f"docs/images/{name}.png", optimize=True)


if __name__ == "__main__":
    for name, view in VIEWS.items():
        keep(name, photograph(Display(os.environ["DISPLAY"]), name, *view))
    for name, screenshot in FROM_TESTS.items():
        keep(name, Image.open(SCREENSHOTS / f"{screenshot}.png").convert("RGB"))
    for name, box in CROPS.items():
        keep(name, Image.open(SCREENSHOTS / f"{name}.png").convert("RGB").crop(box))
    pair = Image.new("RGB", (1280, 480))
    for left, moment in ((0, "before"), (640, "after")):
        pair.paste(Image.open(SCREENSHOTS / f"sphere-{moment}.png").crop((320, 140, 960, 620)), (left, 0))
    keep("dents", pair)
