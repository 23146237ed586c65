"""What imported models look like in the real window."""

import math

import pytest
from desktop import BINARIES, PROJECT
from panels import CORNERS, Panels
from PIL import Image, ImageChops, ImageStat

MACHINE = PROJECT / "tests/fixtures/machine/data"
EXPORTS = (".gltf", ".fbx", "_z_up.fbx", "_packed.glb", "_merged.glb", "_draco.glb", "_webp.glb", "_ktx2.glb")
UNLIT = {"extensions": {"KHR_materials_unlit": {}}}
RED, GREEN, BLUE, WHITE = (255, 0, 0), (0, 255, 0), (0, 0, 255), (255, 255, 255)
TILTS = {"up": (0, 1), "down": (0, -1), "left": (1, 0), "right": (-1, 0)}
# sRGB's 128, as a linear value.
GREY = (0.2159, 0.2159, 0.2159, 1)


@pytest.fixture
def photograph(display, launch, tmp_path):
    """From the template's start, which has the eye at (0, 1.7, -3), with a view 60° high."""

    def photograph(name, *spawns, level="data/templates/level.rgs"):
        (tmp_path / "view.toml").write_text(f"""
            level = '{level}'
            seconds = 600
            every = 0.1
            settings.game = {{ field_of_view = 60, quality = 'low' }}
            spawn = [{", ".join(f"{{ {spawn} }}" for spawn in spawns)}]
        """)
        program = launch(BINARIES / "fulcrum", "playtest", "--watch", "--trace", tmp_path / "view.toml")
        program.until("t", lambda time: time > 2)
        picture = display.screenshot(name, display.window("^Fulcrum$"))
        program.stop()
        assert [line for line in program.log if "warning" in line and "ound" not in line] == []
        return picture

    return photograph


def colour_at(picture, place):
    scale = picture.height / 2 / math.tan(math.radians(30)) / (place[2] + 3)
    return picture.getpixel((picture.width / 2 - place[0] * scale, picture.height / 2 - (place[1] - 1.7) * scale))


def changed_share(one, other):
    """Of the pixels, those that differ by more than compression would explain."""
    change = ImageChops.difference(one, other).convert("L")
    return sum(change.histogram()[24:]) / (one.width * one.height)


@pytest.mark.painted
def test_every_export_of_the_machine_looks_the_same(photograph):
    def machine(end):
        spawn = f"model = '{MACHINE}/models/machine{end}', position = [0.8, 0.3, -0.3]"
        return photograph(f"machine{end.replace('.', '-')}", spawn).crop((200, 300, 1100, 720))

    first, nothing = machine(".glb"), photograph("machine-none").crop((200, 300, 1100, 720))
    assert changed_share(first, nothing) > 0.25
    for end in EXPORTS:
        picture = machine(end)
        assert changed_share(first, picture) < 0.003, end
        assert ImageStat.Stat(picture).mean == pytest.approx(ImageStat.Stat(first).mean, abs=0.5), end


@pytest.mark.painted
def test_a_level_from_the_first_release_looks_as_it_did_there(photograph):
    """The picture was taken in the same way, of the game at commit ae3f0ee."""
    then = Image.open(MACHINE.parent / "released.png")
    now = photograph("released", level=MACHINE / "levels/released.rgs")
    # Only the level's own models count. The ground is a shipped one, whose texture it then lacked.
    models = then.copy()
    for machine in ((125, 385, 285, 535), (345, 390, 600, 635), (765, 385, 935, 480)):
        models.paste(now.crop(machine), machine)
        assert ImageStat.Stat(now.crop(machine)).mean == pytest.approx(ImageStat.Stat(then.crop(machine)).mean, abs=0.2)
    assert changed_share(then, models) < 0.001


def transformed(panels, **transform):
    """The middle of the panel has the UV (0.25, 0.25), which is red."""
    texture = panels.texture((RED, GREEN), (BLUE, WHITE), extensions={"KHR_texture_transform": transform})
    uvs = {"TEXCOORD_0": [(0.25, 0.25)] * 4, "TEXCOORD_1": [(0.75, 0.75)] * 4}
    return panels.primitive(texture=texture, attributes=uvs, **UNLIT)


def gallery():
    """Each panel's name says which other it must look like, after the equals sign."""
    it = Panels()
    it.show("nothing", it.primitive(attributes={"POSITION": [(0, 0, 0)] * 4}))
    it.show("back = nothing", it.primitive(GREY, is_reversed=True))
    it.show("cut = nothing", it.primitive((1, 0, 0, 0.7), alphaMode="MASK", alphaCutoff=0.8))
    it.show("clear = nothing", it.primitive((1, 0, 0, 0), alphaMode="BLEND"))
    it.show("mirrored back = nothing", it.primitive(GREY, is_reversed=True), scale=(-1, 1, 1))
    it.show("grey", it.primitive(texture=it.texture([(128, 128, 128)])))
    it.show("factor = grey", it.primitive(GREY))
    it.show("vertex colours = grey", it.primitive(attributes={"COLOR_0": [GREY[:3]] * 4}))
    it.show("mirrored = grey", it.primitive(GREY), scale=(-1, 1, 1))
    away = {"NORMAL": [(0, 0, 1)] * 4}
    it.show("two-sided = grey", it.primitive(GREY, attributes=away, is_reversed=True, doubleSided=True))
    it.show("opaque = grey", it.primitive((*GREY[:3], 0)))
    it.show("kept = grey", it.primitive((*GREY[:3], 0.3), alphaMode="MASK", alphaCutoff=0.2))
    flat = it.primitive(GREY)
    del flat["attributes"]["NORMAL"], flat["attributes"]["TEXCOORD_0"]
    it.show("no normals = grey", flat)
    below = {"POSITION": [(x, y - 9, z) for x, y, z in CORNERS]}
    morphed = {**it.primitive(GREY, attributes=below), "targets": [{"POSITION": it.accessor([(0, 18, 0)] * 4)}]}
    it.show("morphed = grey", morphed, weights=[0.5])
    bound = {"JOINTS_0": [(0, 0, 0, 0)] * 4, "WEIGHTS_0": [(1, 0, 0, 0)] * 4}
    skin = it.add("skins", {"joints": [len(it.document["nodes"]) + 1]})
    it.show("skinned = grey", it.primitive(GREY, attributes=bound), skin=skin, translation=(0, 99, 0))
    it.add("nodes", {"name": "Joint", "translation": it.places["skinned = grey"]})

    for name, colour in (("red", RED), ("green", GREEN), ("blue", BLUE), ("white", WHITE)):
        it.show(name, it.primitive((*(share / 255 for share in colour), 1), **UNLIT))
    # A normal map's green is up the picture, and its red is to the right, which is -X.
    for name, (x, y) in TILTS.items():
        normal, texel = (0.8 * x, 0.8 * y, -0.6), (128 - 102 * x, 128 + 102 * y, 204)
        it.show(name, it.primitive(GREY, attributes={"NORMAL": [normal] * 4}))
        it.show(f"mapped {name} = {name}", it.primitive(GREY, normalTexture=it.texture([texel])))
    it.show("plain = red", transformed(it))
    it.show("offset = green", transformed(it, offset=(0.5, 0)))
    it.show("scaled = blue", transformed(it, scale=(1, 3)))
    # A quarter turn takes (u, v) to (v, -u).
    it.show("turned = blue", transformed(it, rotation=math.pi / 2))
    it.show("second set = white", transformed(it, texCoord=1))
    it.show("purple", it.primitive((0.25, 0, 0.75, 1), **UNLIT))
    behind = it.primitive((0, 0, 1, 1), attributes={"POSITION": [(x, y, 0.02) for x, y, _ in CORNERS]}, **UNLIT)
    it.show("blended = purple", behind, it.primitive((1, 0, 0, 0.25), alphaMode="BLEND", **UNLIT))
    it.show("black", it.primitive((0, 0, 0, 1)))
    it.show("glowing", it.primitive((0, 0, 0, 1), emissiveFactor=(0, 0.4, 0)))
    strong = {"KHR_materials_emissive_strength": {"emissiveStrength": 4}}
    it.show("strong = glowing", it.primitive((0, 0, 0, 1), emissiveFactor=(0, 0.1, 0), extensions=strong))
    it.show("lit", it.primitive(GREY))
    lamp = {"type": "spot", "color": (1, 0, 0), "intensity": 200, "range": 0.6, "spot": {"outerConeAngle": 0.5}}
    it.document["extensions"] = {"KHR_lights_punctual": {"lights": [lamp]}}
    x, y, _ = it.places["lit"]
    shining = {"rotation": (0, 1, 0, 0), "extensions": {"KHR_lights_punctual": {"light": 0}}}
    it.add("nodes", {"name": "Lamp", "translation": (x, y, -0.2), **shining})
    return it


@pytest.mark.parametrize("side", [1, -1])
@pytest.mark.painted
def test_materials_look_as_the_specification_says_and_the_same_in_a_mirror(photograph, tmp_path, side):
    panels = gallery()
    panels.write(tmp_path / "gallery.gltf")
    wall = "box = [9, 9, 0.1], position = [0, 0, 0.3]"
    picture = photograph(f"gallery{side}", wall, f"model = 'gallery.gltf', scale = [{side}, 1, 1]")
    seen = {name: colour_at(picture, (side * x, y, z)) for name, (x, y, z) in panels.places.items()}
    for name, colour in seen.items():
        assert colour == pytest.approx(seen[name.split(" = ")[-1]], abs=4), name
    distinct = [colour for name, colour in seen.items() if "=" not in name and name not in TILTS]
    assert all(math.dist(one, other) > 8 for at, one in enumerate(distinct) for other in distinct[:at]), seen
    assert min(math.dist(seen["up"], seen["down"]), math.dist(seen["left"], seen["right"])) > 30
    assert seen["glowing"][1] > seen["black"][1] + 100 and seen["lit"][0] > seen["grey"][0] + 20
