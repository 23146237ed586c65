"""The real editor, driven by xdotool."""

import math
import os
import shutil
import signal

import pytest
from desktop import BINARIES, PROJECT, traced
from editing import TEMPLATE, Editor, check, playtest

PULL_THE_LEVER = """
level = "data/levels/level_1.rgs"
seconds = 8
every = 8
watch = ["Lever.value", "Door.value", "Cart.position"]
change = [{ at = 0, node = "Lever", signal = 0 }, { at = 4, node = "Lever", signal = 1 }]
expect = [{ at = 4, probe = "Door.value", is = 0 }]
"""


@pytest.fixture
def edit(display, launch, tmp_path):
    return lambda scene, **variables: Editor(display, launch, tmp_path, scene, **variables)


def test_a_puzzle_is_built_from_the_template_and_plays(edit, tmp_path):
    editor = edit(TEMPLATE)
    editor.create("Level", "New from the template")
    editor.create("Controls", "Lever")
    editor.create("Effects", "Door")
    editor.click("Wire")
    editor.click(editor.pixel("Handle"))
    x, y = editor.pixel("Leaf")
    editor.point((x, y - 60))
    editor.screenshot("editor-wiring")
    editor.click((x, y - 60))

    editor.select("Lever")
    wired = editor.save().read_bytes()

    shut, (x, y) = editor.position("Leaf"), editor.find("Preview slider")
    editor.click((x - editor.labels("Preview slider")[0][3] / 2 + 30, y), drag_to=(x + 165, y))
    editor.wait(lambda: math.dist(editor.position("Leaf"), shut) > 1.27, "the door to open in the preview")
    editor.screenshot("editor-preview")
    assert editor.save().read_bytes() == wired and editor.position("Leaf") == shut

    editor.create("Vehicles", "Path")
    editor.click("Waypoints")
    x, y = editor.pixel("Waypoint 2")
    editor.click((x + 200, y - 10))
    editor.do("key", "Escape")
    editor.create("Vehicles", "Cart")
    assert editor.position("Cart") == pytest.approx(editor.position("Waypoint 1"))
    for key, present in (("z", ["Waypoint 3"]), ("z", []), ("y", ["Waypoint 3"]), ("y", ["Cart", "Waypoint 3"])):
        editor.control(key)
        assert [name for name in ("Cart", "Waypoint 3") if name in editor["nodes"]] == present
    editor.screenshot("editor-path")

    editor.select("Lever")
    editor.point(editor.pixel("Leaf"))
    editor.do("key", "f")
    editor.screenshot("editor-lever")
    editor.click(editor.pixel("Lever.max"), drag_to=editor.pixel("Lever.0"))
    assert "error" not in check(editor.save())

    end = playtest(tmp_path, PULL_THE_LEVER)
    assert end["Lever.value"] == pytest.approx(0, abs=3), "the limit was dragged to the lever's rest pose"
    assert end["Door.value"] == 1 and math.dist(end["Cart.position"], editor.position("Waypoint 3")) < 0.5


def test_a_model_becomes_each_kind_of_mechanism_in_one_undo_step_and_survives_a_new_export(edit, tmp_path):
    editor = edit(PROJECT / "tests/fixtures/plain.rgs")
    level = editor.save()
    plain = level.read_bytes()
    editor.select("lever.glb", above=20)
    roles = ("A screw", "A thing to carry", "A socket", "A dentable body", "A vehicle", "Solid scenery", "A lever")
    for role in roles:
        editor.create("Make the selection", role)
        assert editor.position("Mesh") == pytest.approx([0, 0.5, 1], abs=1e-4)
        assert "error" not in check(editor.save())
        if role != "A lever":
            (level.parent / f"{role}.rgs").write_bytes(level.read_bytes())
            editor.menu("Edit", "Undo")
    editor.screenshot("editor-convert")
    converted = level.read_bytes()
    editor.menu("Edit", "Undo")
    assert editor.save().read_bytes() == plain
    level.write_bytes(converted)

    def play(name, probe, change="", warnings=0):
        text = f"level = 'data/levels/{name}.rgs'\nseconds = 1\nwatch = ['{probe}']\nchange = [{change}]"
        return playtest(tmp_path, text, warnings)[probe]

    assert play("A screw", "lever.free") is False
    assert play("A thing to carry", "lever.position.y") == pytest.approx(0, abs=0.01)
    assert play("A dentable body", "lever.deepest") == 0
    assert play("A vehicle", "lever.speed", "{ at = 0, node = 'lever', input = 'throttle', signal = 1 }") > 1
    # Another export of the same file has another shape. The engine warns if its mesh has another name.
    for name, warnings in ((b'"Mesh"', 0), (b'"Cube"', 1)):
        model = (tmp_path / "data/models/hammer.glb").read_bytes().replace(b'"Mesh"', name)
        (tmp_path / "data/models/lever.glb").write_bytes(model)
        assert play("plain", "lever.value", "{ at = 0, node = 'lever', signal = 1 }", warnings) == 45


def test_lost_scripts_are_named_and_the_file_is_kept_and_a_click_on_a_problem_selects_its_node(edit, tmp_path):
    latch, unknown = b"f066b190-9021-441b-afb1-5a9e2f51ced0", b"00000000-0000-4000-8000-000000000001"
    original = (PROJECT / "tests/fixtures/dents.rgs").read_bytes().replace(latch, unknown)
    (tmp_path / "odd.rgs").write_bytes(original)
    editor = edit(tmp_path / "odd.rgs")
    assert "dropped from: Latch" in editor.labels("Scripts that this editor")[0][0]
    assert (tmp_path / "data/levels/odd.rgs.original").read_bytes() == original
    editor.click("OK")
    editor.screenshot("editor-problems")
    listed = [label[0] for label in sorted(editor.labels("error: "), key=lambda label: label[2])]
    assert listed == [line.split(": ", 1)[1] for line in check(tmp_path / "odd.rgs").splitlines()]
    editor.click(listed[0])
    assert editor["selected"] == "Latch"


@pytest.mark.painted
def test_a_sign_shows_its_words_which_go_with_it_and_are_not_saved(edit):
    editor = edit(TEMPLATE)
    editor.create("Mission", "Sign")
    x, y = map(round, editor.pixel("Sign"))

    def board_pixels(name):
        board = editor.screenshot(name).crop((x - 30, y - 20, x + 30, y + 20))
        return sum(max(colour) < 90 for colour in board.getdata())

    lettered = board_pixels("editor-sign")
    assert b"diffuseTexture" not in editor.save().read_bytes()
    editor.menu("Edit", "Undo")
    assert lettered > board_pixels("editor-no-sign") + 500


def fake_cargo(folder):
    """The copy has no workspace, so this stands in for cargo, with the executor that is built."""
    (folder / "target/release").mkdir(parents=True)
    shutil.copy(BINARIES / "executor", folder / "target/release")
    cargo = folder / "bin/cargo"
    cargo.parent.mkdir()
    cargo.write_text(f"""#!/bin/sh
        echo "$@" >> {folder}/calls
        export CARGO_TARGET_DIR={folder}/target
        [ $1 = metadata ] && cd {PROJECT} && exec {shutil.which("cargo")} "$@" --no-deps
        [ $1 = run ] || exit 0
        shift 5
        echo $$ > {folder}/pid
        exec {BINARIES}/executor "$@" --trace Player.position > {folder}/trace
    """)
    cargo.chmod(0o755)
    return {"PATH": f"{cargo.parent}:/usr/bin:/bin", "CARGO": str(cargo)}


def test_play_runs_the_open_level_with_the_engine_that_is_built(edit, tmp_path):
    editor = edit(TEMPLATE, **fake_cargo(tmp_path))
    x, y = editor.find("Desktop")
    editor.point((x + 62, y))
    editor.display.xdotool("mousedown", 1, "sleep", 1, "mouseup", 1)
    try:
        trace = tmp_path / "trace"
        editor.wait(lambda: trace.exists() and "-3.0]" in trace.read_text(), "the game")
    finally:
        os.kill(int((tmp_path / "pid").read_text()), signal.SIGTERM)
    assert (tmp_path / "calls").read_text().splitlines()[-2:] == [
        "build --package executor --release",
        f"run --package executor --release -- --override-scene {TEMPLATE}",
    ]


def test_an_export_starts_on_the_chosen_level(edit, launch, tmp_path):
    editor = edit(PROJECT / "tests/fixtures/dents.rgs", **fake_cargo(tmp_path))
    editor.create("Level", "Start an export on this one")
    editor.menu("File", "Export Project...")
    editor.click("Export")
    game = tmp_path / "build/executor"
    editor.wait(lambda: any("Build finished" in line for line in editor.program.log), "the export")
    editor.program.stop()
    exported = launch(game, *traced("Spared.deepest"), folder="/")
    exported.wait(lambda: exported.frames, "the chosen level")
