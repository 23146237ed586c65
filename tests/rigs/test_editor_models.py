"""An imported machine, made into mechanisms in the real editor."""

import math
import shutil

import pytest
from desktop import PROJECT, TARGET
from editing import TEMPLATE, Editor, check, playtest

MODELS = PROJECT / "tests/fixtures/machine/data/models"
PLAYTESTS = PROJECT / "tests/fixtures/machine/playtests"
ROLES = {
    "Wheel": "A lever",
    "Bolt": "A screw",
    "Hatch": "A mover",
    "Start": "A button",
    "Drawer": "A slider",
    "Guard": "A dentable body",
    "Trolley": "A vehicle",
}


@pytest.fixture
def place(display, launch, tmp_path):
    """Opens a new level, and puts a model at its origin."""

    def place(model, *others):
        shutil.copytree(MODELS, tmp_path / "data/machine")
        editor = Editor(display, launch, tmp_path, TEMPLATE)
        editor.create("Level", "New from the template")
        for group, item in (*others, ("Your models", model)):
            editor.create(group, item)
        editor.wait(lambda: model in editor["nodes"], "the model")
        return editor

    return place


def make(editor, part, role, offset=(0, 0)):
    editor.click("Pick a part")
    x, y = editor.pixel(f"{part}.middle")
    editor.click((x + offset[0], y + offset[1]))
    editor.wait(lambda: editor["selected"] == part, f"{part} to be picked")
    editor.create("Make the selection", role)
    editor.wait(lambda: f"{part} mount" in editor["nodes"], f"{part}'s mount")


def test_a_machine_becomes_a_level_part_by_part_and_follows_a_new_export(place, tmp_path):
    editor = place("machine.fbx", ("Logic", "All"), ("Mission", "Finish"))
    editor.choose("Housing")
    editor.focus("Housing.middle")
    middles = {part: editor.position(f"{part}.middle") for part in ROLES}
    assert middles["Wheel"][1] == pytest.approx(1.3, abs=0.001), "centimetres became metres"

    plain = editor.save().read_bytes()
    make(editor, "Wheel", "A lever")
    editor.menu("Edit", "Undo")
    assert editor.save().read_bytes() == plain
    editor.menu("Edit", "Redo")
    editor.screenshot("editor-valve")
    for part in ("Bolt", "Hatch"):
        make(editor, part, ROLES[part])
    editor.choose("machine.fbx")
    editor.create("Make the selection", "Solid scenery")
    for part in ("Start", "Drawer", "Guard", "Trolley"):
        make(editor, part, ROLES[part])
    for part, middle in middles.items():
        assert editor.position(f"{part}.middle") == pytest.approx(middle, abs=1e-4), part

    editor.wire("Wheel.middle", "Hatch.middle")
    editor.wire("Wheel.middle", "All")
    editor.wire("Bolt.middle", "All", "free targets")
    editor.wire("All", "Finish")
    editor.wire("Drawer.middle", "Trolley.middle", "throttle")
    level = editor.save()
    editor.screenshot("editor-machine")
    assert check(level) == f"{level}: no problems\n"
    # `make models` keeps this as the level that the other tests play.
    shutil.copy(level, TARGET / "machine.rgs")

    shutil.copy(MODELS / "machine_revised.fbx", tmp_path / "data/machine/machine.fbx")
    editor.wait(lambda: "Beacon" in editor["nodes"] and len(editor.labels("error: ")) == 2, "the new export")
    editor.screenshot("editor-new-export")
    assert editor.position("Pivot") == pytest.approx(editor.position("Wheel.middle"), abs=0.002)
    assert editor.position("Pivot")[1] == pytest.approx(1, abs=0.002)
    listed = " ".join(label[0] for label in editor.labels("error: "))
    assert "no longer has a part named 'Hatch'" in listed and "no longer has a part named 'Start'" in listed
