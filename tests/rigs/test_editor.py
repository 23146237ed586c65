"""The real editor, driven by xdotool. Places are pixels in its first layout on a 1600 x 900 screen."""

import json
import shutil
import subprocess
import time

from desktop import BINARIES, PROJECT
from PIL import ImageChops

FOLD_PLAYER, LEVER_ROW, PLAY = (25, 136), (120, 160), (974, 84)
INSPECTOR_THUMB, MAX_FIELD, SKY = (1591, 200), (1440, 404), (1100, 250)

PUSH_TO_THE_LIMIT = """
level = "data/levels/workshop.rgs"
seconds = 1
every = 1
watch = ["Lever.value", "Door.value"]
change = [{ at = 0, node = "Lever", signal = 1 }]
"""


def settle(display, editor):
    """Waits until nothing larger than a caret has changed for two seconds, which is several frames."""
    pictures = []

    def is_still():
        time.sleep(1)
        pictures.append(display.screenshot("editor"))
        changes = [ImageChops.difference(earlier, pictures[-1]).getbbox() for earlier in pictures[-3:-1]]
        return len(changes) == 2 and all(box is None or box[2] - box[0] < 8 for box in changes)

    editor.wait(is_still, "the editor")


def click(display, editor, place, drag_to=None):
    for step in (("mousemove", *place), ("mousedown", 1), ("mousemove", *(drag_to or place)), ("mouseup", 1)):
        display.xdotool(*step)
        time.sleep(0.6)
    settle(display, editor)


def open_editor(display, launch, folder, **variables):
    def shows_the_red_door():
        red, green, _ = display.screenshot("editor").getpixel((780, 372))
        return red > 2 * green > 0

    shutil.copytree(PROJECT / "data", folder / "data")
    editor = launch(BINARIES / "fulcrum-editor", **variables)
    editor.wait(shows_the_red_door, "the level")
    settle(display, editor)
    return editor


def test_a_limit_that_is_changed_and_saved_is_what_a_playtest_finds(display, launch, tmp_path):
    editor = open_editor(display, launch, tmp_path)
    level = tmp_path / "data/levels/workshop.rgs"
    before = level.read_bytes()
    click(display, editor, FOLD_PLAYER)
    click(display, editor, LEVER_ROW)
    click(display, editor, INSPECTOR_THUMB, drag_to=(1591, 460))
    click(display, editor, MAX_FIELD)
    display.xdotool("key", "--delay", 400, "End", *["BackSpace"] * 4, "7", "0", "Return")
    click(display, editor, (800, 59))
    display.screenshot("editor-lever")
    # A click in the view takes the keys from the field.
    click(display, editor, SKY)
    display.xdotool("keydown", "ctrl", "sleep", 1, "key", "s", "sleep", 1, "keyup", "ctrl")
    editor.wait(
        lambda: level.read_bytes() != before and any("successfully saved" in line for line in editor.log), "the save"
    )

    (tmp_path / "limit.toml").write_text(PUSH_TO_THE_LIMIT)
    result = subprocess.run([BINARIES / "fulcrum", "playtest", tmp_path / "limit.toml", "--trace"], capture_output=True)
    assert json.loads(result.stdout.splitlines()[-1]) == {"t": 1, "Lever.value": 70, "Door.value": 1}
    assert b"warning" not in result.stderr


def test_play_runs_the_open_level(display, launch, tmp_path):
    # The copy has no workspace, so this stands in for cargo and runs the executor that is built.
    cargo = tmp_path / "bin/cargo"
    cargo.parent.mkdir()
    cargo.write_text(
        f'#!/bin/sh\necho "$@" >> {tmp_path}/calls\n[ "$1" = run ] || exit 0\nshift 5\n'
        f'echo $$ > {tmp_path}/pid\nexec {BINARIES}/executor "$@" --trace Lever.value > {tmp_path}/trace\n'
    )
    cargo.chmod(0o755)
    editor = open_editor(display, launch, tmp_path, PATH=f"{cargo.parent}:/usr/bin:/bin")
    display.xdotool("mousemove", *PLAY, "sleep", 1, "mousedown", 1, "sleep", 1, "mouseup", 1)
    try:
        trace = tmp_path / "trace"
        editor.wait(lambda: trace.exists() and '"Lever.value": -45.0' in trace.read_text(), "the game")
    finally:
        subprocess.run(["kill", (tmp_path / "pid").read_text().strip()])
    assert (tmp_path / "calls").read_text().splitlines()[-2:] == [
        "build --package executor --release",
        "run --package executor --release -- --override-scene data/levels/workshop.rgs",
    ]
