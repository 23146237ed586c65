"""The scripted OpenXR runtime of `tests/runtime`, and a game that plays in it. Poses are in OpenXR's axes."""

import json
import math
import struct

import wine
from desktop import BINARIES, PROJECT, SCREENSHOTS, traced
from PIL import Image

MARKER_LEVEL = PROJECT / "tests/fixtures/marker.rgs"
PROBES = ("menu", "Player.position", "Player.head", "Player.gaze", "Player.velocity.length")
# From the specification: XrSpaceLocationFlags, XrResult and GL's formats.
TRACKED, GUESSED, TURNING_ONLY = 15, 3, 5
RUNTIME_FAILURE, INSTANCE_LOST, SESSION_LOST, NO_HEADSET, WRONG_GPU = -2, -13, -17, -35, -38
SRGB, DEPTH_16, DEPTH_24_8, DEPTH_32 = 0x8C43, 0x81A5, 0x88F0, 0x8CAC
OPENGL, DEPTH, MASK = "XR_KHR_opengl_enable", "XR_KHR_composition_layer_depth", "XR_KHR_visibility_mask"
FOR_EVER = 10**9
LEFT, RIGHT = "/user/hand/left/input/", "/user/hand/right/input/"
STICK = LEFT + "thumbstick/y"


def tracked(position, yaw=0, pitch=0, flags=TRACKED):
    """Degrees to the left, and then up."""
    (sy, cy), (sp, cp) = ((math.sin(half), math.cos(half)) for half in (math.radians(it) / 2 for it in (yaw, pitch)))
    return [position, [cy * sp, sy * cp, -sy * sp, cy * cp], flags]


WORLD = {
    "name": "Scripted",
    "extensions": [OPENGL, DEPTH],
    "formats": [SRGB, DEPTH_32],
    "least_opengl": [3, 3],
    "size": [96, 96],
    "rate": 90,
    "is_eager": True,
    "head": tracked((0, 1.6, 0)),
    # They point at the floor, and so at no menu.
    "hands": [tracked((x, 1.0, -0.1), pitch=-90) for x in (-0.3, 0.3)],
    "fields_of_view": [[-0.94, 0.70, 0.77, -0.96], [-0.70, 0.94, 0.77, -0.96]],
    "local": tracked((0, 1.2, 0)),
    "has_stage": True,
    "profile": "/interaction_profiles/oculus/touch_controller",
}


class Scripted:
    def __init__(self, display, launch, folder):
        self.display, self.launch, self.folder = display, launch, folder
        self.world, self.game = {"cue": 0}, None
        library = wine.BINARIES / "scripted_runtime.dll" if wine.IS_ON else BINARIES / "libscripted_runtime.so"
        manifest = {"file_format_version": "1.0.0", "runtime": {"library_path": wine.path(library)}}
        (folder / "runtime.json").write_text(json.dumps(manifest))
        self.variables = {"SCRIPTED_CUES": wine.path(folder / "cues"), **wine.use_runtime(folder / "runtime.json")}
        self.cue(**WORLD)

    def cue(self, **changes):
        changes["cue"] = self.world["cue"] + 1
        self.world |= changes
        with open(self.folder / "cues", "a") as cues:
            cues.write(json.dumps(changes) + "\n")

    def start(self, *arguments, program="fulcrum"):
        self.game = self.launch(*wine.command(program), *arguments, **self.variables)
        return self.game

    def play(self, level=MARKER_LEVEL, *probes, program="fulcrum"):
        self.start("--vr", wine.path(level), *traced(*PROBES, *probes), program=program)
        self.drawn()
        return self.game

    def reports(self, key):
        return [report[key] for report in self.game.reports if key in report]

    def frames(self, count=3, **changes):
        """Waits for frames that have seen every cue, and returns the eyes of the last."""
        self.cue(**changes)
        self.game.wait(lambda: self.reports("cue").count(self.world["cue"]) >= count, "the runtime's frames")
        return self.reports("eyes")[-1]

    def drawn(self):
        self.game.wait(self.frames, "a stereo frame")

    def tap(self, path, value=1):
        self.frames(1, inputs={path: value})
        self.game.settle(1)
        self.frames(2, inputs={})

    def pause(self):
        self.tap(RIGHT + "b/click")
        self.game.shows("Paused")

    def choose(self, label):
        """By a controller, or to join or leave a headset, by keys."""
        self.game.wait(lambda: any(row[0] == label for row in self.game.pages[-1]["rows"]), label)
        by_keys = label.startswith("Play in")
        if by_keys:
            self.display.xdotool("windowactivate", "--sync", self.display.window("^Fulcrum$"))
            self.game.settle()
        while (selected := self.game.pages[-1]["selected"]) != self.game.row(label)[0]:
            self.display.xdotool("key", "Down") if by_keys else self.tap(STICK, -1)
            self.game.wait(lambda old=selected: self.game.pages[-1]["selected"] != old, "the next row")
            self.game.settle(3)
        self.display.xdotool("key", "Return") if by_keys else self.tap(RIGHT + "trigger/value")

    def capture(self, name):
        """Each eye's picture, and a function from a pixel to its metres ahead of that eye."""
        self.frames()
        eyes, size, views = self.frames(capture=wine.path(self.folder / name)), self.world["size"], []
        SCREENSHOTS.mkdir(parents=True, exist_ok=True)
        for side, eye in enumerate(eyes):
            stem = f"{self.folder / name}{side}"
            with open(stem + ".rgba", "rb") as file:
                picture = Image.frombytes("RGBA", size, file.read(), "raw", "RGBA", 0, -1).convert("RGB")
            picture.save(SCREENSHOTS / f"{name}-{side}.png")

            def metres(x, y, stem=stem, clip=eye["clip"]):
                with open(stem + ".depth", "rb") as file:
                    (stored,) = struct.unpack_from("f", file.read(), 4 * ((size[1] - 1 - int(y)) * size[0] + int(x)))
                near, far = clip
                return near * far / (far - stored * (far - near))

            views.append((picture, metres))
        return views
