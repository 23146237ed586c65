"""The real editor, worked by xdotool. It says where its labels and nodes are, so nothing here is a fixed pixel."""

import json
import shutil
import subprocess
from pathlib import Path

from desktop import BINARIES, PROJECT


class Editor:
    def __init__(self, display, launch, folder, scene, **variables):
        """Opens a path in a copy of the data. A file from elsewhere is copied in among the levels."""
        self.display, self.folder = display, folder
        shutil.copytree(PROJECT / "data", folder / "data")
        if isinstance(scene, Path):
            scene = shutil.copy(scene, folder / "data/levels")
        self.program = launch(BINARIES / "fulcrum-editor", "--trace", scene, **variables)
        self.wait(lambda: self.program.frames and self["nodes"] and self.labels("Problems:"), "the level")
        self.window = display.window("Fyrox")
        self.settle()

    def wait(self, condition, what):
        return self.program.wait(condition, what)

    def settle(self):
        self.program.settle(3)

    def __getitem__(self, key):
        return self.program[key]

    def labels(self, start):
        return [widget for widget in self["widgets"] if widget[0].startswith(start)]

    def find(self, text):
        """The last is the newest, such as a menu's item rather than a node of the same name."""
        found = self.wait(lambda: [widget for widget in self["widgets"] if widget[0].strip() == text], text)
        return found[-1][1:3]

    def pixel(self, node):
        return self.wait(lambda: self["nodes"].get(node), node)["pixel"]

    def position(self, node):
        return self["nodes"][node]["position"]

    def do(self, *command):
        self.display.xdotool(*command)
        self.settle()

    def point(self, place):
        self.do("mousemove", "--window", self.window, *map(round, place))

    def click(self, place, drag_to=None):
        self.point(self.find(place) if isinstance(place, str) else place)
        self.do("mousedown", 1)
        if drag_to:
            self.point(drag_to)
        self.do("mouseup", 1)

    def select(self, name):
        """Finds it in the World Viewer, from the top down."""
        self.point((150, 400))
        for button in [4] + [5] * 20:
            rows = self.labels(f"{name} (")
            if rows and 130 < rows[0][2] < 620:
                return self.click(rows[0][1:3])
            self.do("click", "--repeat", 99 if button == 4 else 12, "--delay", 1, button)
        raise AssertionError(f"{name} is not in the World Viewer")

    def menu(self, first, *texts):
        self.click(first)
        for submenu in texts[:-1]:
            self.point(self.find(submenu))
        self.click(texts[-1])

    def create(self, group, item):
        self.menu("Create", "Fulcrum", group, item)

    def control(self, key):
        self.do("keydown", "ctrl")
        self.do("key", key)
        self.do("keyup", "ctrl")

    def save(self):
        saves = sum("successfully saved" in line for line in self.program.log)
        self.menu("File", "Save Scene")
        self.wait(lambda: sum("successfully saved" in line for line in self.program.log) > saves, "the save")
        return self.folder / self["path"]

    def screenshot(self, name):
        return self.display.screenshot(name, self.window)


def playtest(folder, text):
    """Runs a playtest that must not warn, and returns the last line of its trace."""
    (folder / "test.toml").write_text(text)
    result = subprocess.run([BINARIES / "fulcrum", "playtest", folder / "test.toml", "--trace"], capture_output=True)
    assert result.returncode == 0 and b"warning" not in result.stderr, result.stderr
    return json.loads(result.stdout.splitlines()[-1])
