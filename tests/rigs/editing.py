"""The real editor, worked by xdotool. It says where its labels and nodes are, so nothing here is a fixed pixel."""

import json
import shutil
import subprocess
from pathlib import Path

from desktop import BINARIES, PROJECT

TEMPLATE = "data/templates/level.rgs"


class Editor:
    def __init__(self, display, launch, folder, scene, **variables):
        """Opens a path in a copy of the data. A file from elsewhere is copied in among the levels."""
        self.display, self.folder = display, folder
        shutil.copytree(PROJECT / "data", folder / "data", dirs_exist_ok=True)
        if isinstance(scene, Path):
            scene = shutil.copy(scene, folder / "data/levels")
        self.program = launch(BINARIES / "fulcrum-editor", "--trace", scene, **variables)
        self.wait(lambda: self.program.frames and self["nodes"] and self.labels("Problems:"), "the level")
        self.window = display.window("Fyrox")
        self.settle()

    def wait(self, condition, what):
        try:
            return self.program.wait(condition, what)
        except AssertionError as failure:
            failure.add_note(
                f"Last labels: {[widget[0] for frame in self.program.frames[-1:] for widget in frame['widgets']][-25:]}"
            )
            raise

    def settle(self):
        self.program.settle(2)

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
        if not drag_to:
            return self.do("click", 1)
        self.do("mousedown", 1)
        self.point(drag_to)
        self.settle()
        self.do("mouseup", 1)

    def select(self, name, above=3):
        """Clicks in the view, this many pixels above a node's origin."""
        x, y = self.pixel(name)
        before = self["selected"]
        self.click((x, y - above))
        self.wait(lambda: self["selected"] != before, f"{name} to be selected")

    def rows(self, name):
        """Where the World Viewer shows the nodes of a name, from the top."""
        edge = self.find("Search for an object")[0] * 2
        return sorted((row[1:3] for row in self.labels(f"{name} (") if row[1] < edge), key=lambda row: row[1])

    def choose(self, name):
        self.click(self.wait(lambda: self.rows(name), f"{name} in the World Viewer")[0])

    def wire(self, source, target, *answers):
        """Each end is a node's name, or a pixel. An answer follows the end that asks for it."""
        self.click("Wire")
        for end in (source, target):
            self.click(self.pixel(end) if isinstance(end, str) else end)
            self.settle()
            if self.labels("Which "):
                self.click(answers[0])
                answers = answers[1:]
        self.wait(lambda: self.labels("Add things"), "the wire")

    def focus(self, name):
        """Brings the selection close, with the pointer over a node."""
        self.point(self.pixel(name))
        self.do("key", "f")

    def menu(self, first, *texts):
        self.click(first)
        for submenu in texts[:-1]:
            self.point(self.find(submenu))
        self.click(texts[-1])
        # A command is carried out in the next frame, and its transforms are current in the one after.
        self.settle()

    def create(self, group, item):
        self.menu("Create", "Fulcrum", group, item)

    def add_to_selection(self, place):
        self.do("keydown", "ctrl")
        self.click(place)
        self.do("keyup", "ctrl")

    def type_into(self, place, text):
        self.click(place)
        self.control("a")
        self.do("type", text)
        self.do("key", "Return")
        self.settle()

    def field(self, label):
        """The inspector's box beside a label, which is scrolled into view."""
        # Over a box, the wheel would change the number.
        _, x, y, width = self.labels("Inspector")[0]
        left = x - width / 2
        self.point((left + 30, y + 300))
        self.wait(lambda: self.labels(label) or self.do("click", 5), label)
        self.settle()
        return left + 240, self.labels(label)[0][2]

    def delete(self, name):
        """For a node that others refer to, which the editor asks about."""
        self.choose(name)
        self.do("key", "Delete")
        self.click("OK")
        self.wait(lambda: name not in self["nodes"], "the deletion")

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
        self.settle()
        return self.display.screenshot(name, self.window)


def playtest(folder, text, warnings=0):
    """Runs a playtest, and returns the last line of its trace."""
    (folder / "test.toml").write_text(text)
    result = subprocess.run([BINARIES / "fulcrum", "playtest", folder / "test.toml", "--trace"], capture_output=True)
    assert result.returncode == 0 and result.stderr.count(b"warning") == warnings, result.stderr
    return json.loads(result.stdout.splitlines()[-1])


def check(*files):
    return subprocess.run([BINARIES / "fulcrum", "check", *files], capture_output=True, text=True).stdout
