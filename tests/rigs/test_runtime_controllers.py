"""Every kind of controller, through `fulcrum doctor --live` in the scripted runtime."""

import json
import subprocess
from pathlib import Path
from xml.etree import ElementTree

from desktop import PROJECT
from scripted import FOR_EVER, LEFT, OPENGL, RIGHT, RUNTIME_FAILURE

PREFIX = "/interaction_profiles/"
# For each: the grip, the stick, the buttons that jump and pause, and what a prompt calls the one that jumps.
TOUCH = ("squeeze/value", "thumbstick", RIGHT + "a/click", RIGHT + "b/click", "A or X")
WAND = ("squeeze/click", "thumbstick", LEFT + "trackpad/click", RIGHT + "menu/click", "a trackpad's click")
CORE = {
    "oculus/touch_controller": TOUCH,
    "valve/index_controller": ("squeeze/force", *TOUCH[1:4], "A"),
    "htc/vive_controller": (WAND[0], "trackpad", RIGHT + "menu/click", LEFT + "menu/click", "the right menu button"),
    "microsoft/motion_controller": WAND,
    "khr/simple_controller": ("menu/click", None, None, None, "both triggers"),
}
OFFERED = {
    "samsung/odyssey_controller": WAND,
    "hp/mixed_reality_controller": TOUCH,
    "htc/vive_cosmos_controller": ("squeeze/click", *TOUCH[1:]),
    "htc/vive_focus3_controller": TOUCH,
    "facebook/touch_controller_pro": TOUCH,
    "meta/touch_controller_plus": TOUCH,
    "bytedance/pico_neo3_controller": TOUCH,
    "bytedance/pico4_controller": TOUCH,
    "khr/generic_controller": (*TOUCH[:2], LEFT + "primary/click", RIGHT + "secondary/click", "a primary button"),
    "ext/hand_interaction_ext": ("grasp_ext/value", None, None, None, "both pinches"),
}
TRIGGERS = {"khr/simple_controller": "select/click", "ext/hand_interaction_ext": "pinch_ext/value"}


def registry():
    """Khronos's own table of profiles and extensions, which comes with the openxr-sys crate."""
    listed = subprocess.run(["cargo", "metadata", "--format-version=1"], cwd=PROJECT, check=True, capture_output=True)
    crate = next(it for it in json.loads(listed.stdout)["packages"] if it["name"] == "openxr-sys")
    return ElementTree.parse(Path(crate["manifest_path"]).parent / "OpenXR-SDK/specification/registry/xr.xml")


def suggested(scripted):
    return {it["suggested"].removeprefix(PREFIX): it for it in scripted.game.reports if "suggested" in it}


def works(scripted, path, name):
    scripted.frames(inputs={})
    scripted.game.log.clear()
    scripted.frames(inputs={path: 1})
    scripted.game.says(f"{name}: 1.0")


def test_every_profile_is_bound_as_the_registry_allows_and_works_and_is_named(scripted):
    tree = registry()
    needs = {
        name: tree.find(f".//extension/require/interaction_profile[@name='{PREFIX}{name}']/../..").get("name")
        for name in OFFERED
    }
    scripted.cue(extensions=[OPENGL, *sorted(set(needs.values()))])
    game = scripted.start("doctor", "--live")
    scripted.drawn()
    assert set(suggested(scripted)) == set(CORE | OFFERED)
    for name, (grip, stick, jump, pause, jump_name) in (CORE | OFFERED).items():
        components = tree.findall(f".//interaction_profiles/interaction_profile[@name='{PREFIX}{name}']/component")
        hands = ("/user/hand/left", "/user/hand/right")
        allowed = {it.get("user_path", hand) + it.get("subpath") for it in components for hand in hands}
        assert set(suggested(scripted)[name]["paths"]) <= allowed
        assert name not in needs or needs[name] in suggested(scripted)[name]["extensions"]

        scripted.frames(profile=PREFIX + name, inputs={})
        game.says(f"Controllers: {name}")
        game.says(f"Jump: {jump_name}.", f"Walk: the left {stick.removeprefix('thumb')}." if stick else "Walk: an")
        works(scripted, RIGHT + grip, "Right hand's grip")
        works(scripted, LEFT + TRIGGERS.get(name, "trigger/value"), "Left hand's trigger")
        if stick:
            works(scripted, f"{LEFT}{stick}/y", "Left hand's stick y")
            works(scripted, jump, "Jump button")
            works(scripted, pause, "Menu button")
    assert set(scripted.reports("pulse")) == {"/user/hand/left", "/user/hand/right"}


def test_the_doctor_reports_all_and_a_refused_profile_leaves_the_rest(scripted):
    scripted.cue(refused_profile=PREFIX + "htc/vive_controller")
    doctor = scripted.start("doctor")
    assert doctor.ending() == 0
    bound = " ".join(name for name in CORE if "vive" not in name)
    report = "\n".join(doctor.log)
    for words in ("Scripted 1.2.3", "Scripted headset at 96 x 96", OPENGL, f"Bound profiles: {bound}\n", "llvmpipe"):
        assert words in report
    assert "refused the bindings of htc/vive_controller" in report and "Gamepad: " in report


def test_an_index_grip_closes_by_force_and_opens_by_touch_though_every_pulse_fails(scripted):
    scripted.cue(profile=PREFIX + "valve/index_controller", fail={"xrApplyHapticFeedback": [RUNTIME_FAILURE, FOR_EVER]})
    game = scripted.start("doctor", "--live")
    scripted.drawn()
    for touch, force, is_closed in [(1, 0, False), (1, 0.15, True), (0.8, 0, True), (0.2, 0, False), (1, 0, False)]:
        assert len(scripted.frames(4, inputs={RIGHT + "squeeze/value": touch, RIGHT + "squeeze/force": force})) == 2
        grip = [float(line.split(": ")[1]) for line in game.log if line.startswith("Right hand's grip")][-1]
        assert grip > 0.6 if is_closed else grip <= 0.4
    assert "xrApplyHapticFeedback" in scripted.reports("failed")
