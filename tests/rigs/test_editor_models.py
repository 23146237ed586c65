"""An imported machine, made into mechanisms in the real editor."""

import shutil

import pytest
from desktop import PROJECT, TARGET
from editing import TEMPLATE, Editor, check, playtest

MODELS = PROJECT / "tests/fixtures/machine/data/models"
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


def make(editor, part, role, mesh=None):
    editor.click("Pick a part")
    editor.click(editor.pixel(f"{mesh or part}.middle"))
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
    # The editor looks for changed files when it saves, or is given the focus.
    editor.save()
    editor.wait(lambda: "Beacon" in editor["nodes"] and len(editor.labels("error: ")) == 2, "the new export")
    editor.screenshot("editor-new-export")
    assert editor.position("Pivot") == pytest.approx(editor.position("Wheel.middle"), abs=0.002)
    assert editor.position("Pivot")[1] == pytest.approx(1, abs=0.002)
    listed = " ".join(label[0] for label in editor.labels("error: "))
    assert "no longer has a part named 'Hatch'" in listed and "no longer has a part named 'Start'" in listed


def test_an_optimised_model_has_its_axes_dragged_and_its_colliders_fitted(place, tmp_path):
    editor = place("machine_packed.glb")
    editor.choose("Housing")
    editor.focus("Housing")

    def end(*probes, more=""):
        return playtest(tmp_path, f"level = '{editor.save()}'\nseconds = 1.5\nwatch = {list(probes)}\n{more}")

    def aim_up(name, origin):
        """Drags the tip up from the origin, until it snaps to another axis."""
        x, y = editor.pixel(origin)
        editor.point(editor.pixel(f"{name}.tip"))
        editor.do("mousedown", 1)
        before = editor.labels("Drag to aim")
        for rise in range(8, 200, 4):
            editor.point((x, y - rise))
            if editor.labels("Drag to aim")[0][0].count("0.00") == 2 and editor.labels("Drag to aim") != before:
                return editor.do("mouseup", 1)
        raise AssertionError(editor.labels("Drag"))

    make(editor, "Hatch", "A lever", mesh="+Hatch")
    hinge = end("Hatch.axis", "Hatch.pivot")
    assert hinge["Hatch.axis"] == pytest.approx([0, -1, 0], abs=1e-3), "it opens outwards"
    assert hinge["Hatch.pivot"][0] - editor.position("Housing")[0] == pytest.approx(0.72, abs=0.002)
    aim_up("Hatch", "Pivot")
    assert end("Hatch.axis")["Hatch.axis"] == pytest.approx([0, 1, 0], abs=1e-3)

    make(editor, "Bolt", "A screw", mesh="+Bolt")
    before = end("Bolt.low")
    aim_up("Bolt", "+Bolt.middle")
    after = end("Bolt.low", "Bolt.axis")
    assert after["Bolt.axis"] == pytest.approx([0, -1, 0], abs=1e-3)
    assert after["Bolt.low"] == pytest.approx(before["Bolt.low"], abs=1e-4)

    # A tile dropped into the tray stops on a box, on the slope of a hull, or on the floor of a decomposition.
    make(editor, "Trolley", "A thing to carry", mesh="+Trolley")
    x, _, z = editor.position("Trolley")
    tile = f"spawn = [{{ name = 'tile', box = [0.1, 0.02, 0.1], body = 'dynamic', position = [{x}, 0.85, {z}] }}]"
    for fit, height in (("A convex hull", 0.66), ("A convex decomposition", 0.29), ("A box", 0.81)):
        editor.create("Fit its collider", fit)
        assert check(editor.save()).endswith("no problems\n")
        rest = end("tile.position.y", "Trolley.position.y", more=tile)
        assert [rest["tile.position.y"] - 0.01, rest["Trolley.position.y"]] == pytest.approx([height, 0], abs=0.03)
