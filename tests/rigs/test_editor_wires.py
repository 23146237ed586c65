"""Everyday editing of wired things, in the real editor."""

import math

import pytest
from editing import TEMPLATE, Editor, check, playtest


@pytest.fixture
def editor(display, launch, tmp_path):
    """A new level, with a lever that is wired to a door and to a lamp."""
    editor = Editor(display, launch, tmp_path, TEMPLATE)
    editor.create("Level", "New from the template")
    for group, item in (("Controls", "Lever"), ("Effects", "Door"), ("Effects", "Lamp")):
        editor.create(group, item)
    editor.wire("Handle", door(editor))
    editor.wire("Handle", "Lamp")
    return editor


def door(editor):
    x, y = editor.pixel("Leaf")
    return x, y - 60


def wires(editor):
    editor.settle()
    return sorted(label[0] for label in editor.labels("In: ") + editor.labels("Out: "))


def select_lever_and_door(editor):
    editor.select("Lever")
    editor.add_to_selection(door(editor))


def rename(editor, name):
    editor.type_into(editor.field("Name"), name)
    editor.wait(lambda: name in editor["nodes"], name)


def after_pulling(editor, lever, *probes):
    """The probes, a second after one lever is put to its upper limit and every other to its lower."""
    levers = {name: int(name == lever) for name in probes[0]}
    changes = ", ".join(f"{{ at = 0, node = '{name}', signal = {signal} }}" for name, signal in levers.items())
    text = f"level = '{editor.save()}'\nseconds = 1\nwatch = {list(probes[1:])}\nchange = [{changes}]"
    end = playtest(editor.folder, text)
    return [end[probe] for probe in probes[1:]]


def test_a_copy_of_a_wired_pair_is_wired_to_its_own_parts_and_still_to_what_was_not_copied(editor):
    select_lever_and_door(editor)
    editor.control("c")
    editor.control("v")
    editor.menu("Edit", "Undo")
    editor.menu("Edit", "Redo")
    assert wires(editor) == ["Out: Lever to Door", "Out: Lever to Lamp"]
    editor.click("Out: Lever to Door")
    rename(editor, "Copied door")
    editor.click("In: Lever to Copied door")
    rename(editor, "Copy")
    probes = (("Lever", "Copy"), "Door.value", "Copied door.value", "Lamp.signal")
    assert after_pulling(editor, "Copy", *probes) == [0, 1, 1]
    assert after_pulling(editor, "Lever", *probes) == [1, 0, 1]


def test_a_pair_that_is_saved_as_a_prefab_works_twice_and_is_wired_in_and_out(editor):
    select_lever_and_door(editor)
    editor.point(editor.rows("Door")[0])
    editor.do("click", 3)
    editor.click("Save Node(s) As Prefab...")
    editor.click(max(editor.labels("/prefabs"), key=lambda label: label[1])[1:3])
    editor.click("Save")
    editor.wait(lambda: (editor.folder / "data/prefabs/unnamed.rgs.meta").exists(), "the prefab")
    assert check(editor.folder / "data/prefabs/unnamed.rgs").endswith("no problems\n")
    # The originals would be in the way.
    editor.menu("Edit", "Undo")
    editor.delete("Door")
    handle = editor.pixel("Handle")
    for _ in range(2):
        editor.menu("Create", "Fulcrum", "Unnamed")
    editor.wire(handle, "Unnamed/Lever", "value")
    editor.wire("Unnamed 2/Lever", "Lamp")
    levers = ["Lever", "Unnamed 2/Lever"]
    probes = (levers, "Unnamed/Door.value", "Unnamed 2/Door.value", "Lamp.signal")
    assert after_pulling(editor, "Lever", *probes) == [1, 0, 1]
    assert after_pulling(editor, "Unnamed 2/Lever", *probes) == [0, 1, 1]


def test_wires_are_listed_removed_and_kept_right_through_renaming_reparenting_deleting_and_undo(editor):
    editor.select("Lever")
    assert wires(editor) == ["Out: Lever to Door", "Out: Lever to Lamp"]
    editor.screenshot("editor-wires")
    editor.click(min(editor.labels("Remove"), key=lambda label: label[2])[1:3])
    assert wires(editor) == ["Out: Lever to Lamp"]
    editor.menu("Edit", "Undo")
    editor.click("Out: Lever to Door")
    rename(editor, "Gate")
    assert wires(editor) == ["In: Lever to Gate"]
    editor.click(editor.rows("Gate")[0], drag_to=editor.rows("Lamp")[0])
    assert after_pulling(editor, "Lever", ["Lever"], "Lamp/Gate.value") == [1]

    whole = editor.save().read_bytes()
    editor.delete("Gate")
    assert check(editor.save()).endswith("no problems\n")
    editor.menu("Edit", "Undo")
    assert wires(editor) == ["In: Lever to Gate"] and editor.save().read_bytes() == whole
    editor.menu("Edit", "Redo")
    editor.select("Lever")
    assert wires(editor) == ["Out: Lever to Lamp"]


def test_a_setting_is_changed_on_several_controls_at_once_in_one_undo_step(editor):
    for control in ("Switch", "Lever"):
        editor.create("Controls", control)
    editor.add_to_selection(editor.rows("Switch")[0])

    def limits():
        return [after_pulling(editor, name, [name], f"{name}.value")[0] for name in ("Lever", "Lever 2", "Switch")]

    before = limits()
    editor.type_into(editor.field("Max (°)"), "70")
    assert 70 not in before and limits() == [before[0], 70, 70]
    editor.menu("Edit", "Undo")
    assert limits() == before
    editor.menu("Edit", "Redo")
    assert limits() == [before[0], 70, 70]


def test_logic_lands_apart_and_is_wired_in_the_world_viewer_even_while_it_is_selected(editor):
    editor.create("Logic", "Timer")
    editor.create("Logic", "Not")
    assert math.dist(editor.position("Timer"), editor.position("Not")) > 0.15
    editor.click("Wire")
    editor.choose("Not")
    editor.find("Click what 'Not' drives.")
