"""The real editor, driven by xdotool. Places are pixels in its first layout on a 1600 x 900 screen."""

import json
import shutil
import subprocess
import time

from desktop import BINARIES, PROJECT, wait_for

FOLD_PLAYER, LEVER_ROW, PLAY = (25, 136), (120, 160), (974, 84)
INSPECTOR_THUMB, MAX_FIELD = (1591, 200), (1440, 300)

PUSH_TO_THE_LIMIT = """
level = "data/levels/workshop.rgs"
seconds = 1
every = 1
watch = ["Lever.value", "Door.value"]
change = [{ at = 0, node = "Lever", signal = 1 }]
"""


def click(display, place, drag_to=None):
    """The editor draws about two frames a second here, and must see each part of a click."""
    for step in (("mousemove", *place), ("mousedown", 1), ("mousemove", *(drag_to or place)), ("mouseup", 1)):
        display.xdotool(*step)
        time.sleep(0.5)


def open_editor(display, launch, folder, **variables):
    shutil.copytree(PROJECT / "data", folder / "data")
    editor = launch(BINARIES / "fulcrum-editor", **variables)
    display.window("FyroxEd")
    # The level is drawn once its red door is in the middle of the view.
    editor.wait(lambda: display.screenshot("editor-open").getpixel((780, 372))[1] < 80 < display.screenshot("editor-open").getpixel((780, 372))[0], "the level")
    return editor


def test_a_limit_that_is_changed_and_saved_is_what_a_playtest_finds(display, launch, tmp_path):
    editor = open_editor(display, launch, tmp_path)
    level = tmp_path / "data/levels/workshop.rgs"
    before = level.read_bytes()
    click(display, FOLD_PLAYER)
    click(display, LEVER_ROW)
    click(display, INSPECTOR_THUMB, drag_to=(1591, 460))
    click(display, MAX_FIELD)
    display.xdotool("key", "--delay", 400, "ctrl+a", "7", "0", "Return")
    click(display, (800, 59))
    display.screenshot("editor-lever")
    display.xdotool("key", "--delay", 400, "ctrl+s")
    editor.wait(lambda: level.read_bytes() != before and any("successfully saved" in line for line in editor.log[-5:]), "the save")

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
    open_editor(display, launch, tmp_path, PATH=f"{cargo.parent}:/usr/bin:/bin")
    click(display, PLAY)
    try:
        trace = tmp_path / "trace"
        wait_for(lambda: trace.exists() and '"Lever.value": -45.0' in trace.read_text(), "the game")
    finally:
        subprocess.run(["kill", (tmp_path / "pid").read_text().strip()])
    assert (tmp_path / "calls").read_text().splitlines()[-2:] == [
        "build --package executor --release",
        "run --package executor --release -- --override-scene data/levels/workshop.rgs",
    ]
