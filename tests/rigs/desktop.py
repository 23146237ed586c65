"""A desktop with no monitor, and the real programs running on it."""

import json
import os
import subprocess
import threading
import time
from pathlib import Path

from PIL import Image

PROJECT = Path(__file__).resolve().parents[2]
TARGET = PROJECT / os.environ.get("CARGO_TARGET_DIR", "target")
BINARIES = TARGET / "release"
SCREENSHOTS = TARGET / "screenshots"
PATIENCE = int(os.environ.get("PATIENCE", 90))


def unpainted():
    """The variable that has Mesa skip filling pixels, if this test has it. See `conftest.paint`."""
    return {name: value for name, value in os.environ.items() if name == "LP_NO_RAST"}


def wait_for(condition, what, describe=lambda: ""):
    """Software rendering is slow and uneven, so tests wait on state and never on time."""
    deadline = time.monotonic() + PATIENCE
    while not (result := condition()):
        assert time.monotonic() < deadline, f"timed out waiting for {what}. {describe()}"
        time.sleep(0.02)
    return result


class Display:
    """Runs X clients on one display. `prefix` is a command that reaches it."""

    def __init__(self, name, prefix=()):
        # Without the second, ALSA's search for a card overflows umockdev's table of files.
        self.environment = {**os.environ, "DISPLAY": name, "ALSA_CONFIG_PATH": "/dev/null"}
        self.environment.pop("WAYLAND_DISPLAY", None)
        self.prefix = list(prefix)

    def run(self, *command):
        command = [*self.prefix, *map(str, command)]
        return subprocess.run(command, env=self.environment, capture_output=True, text=True, timeout=PATIENCE).stdout

    def xdotool(self, *arguments):
        return self.run("xdotool", *arguments)

    def window(self, title):
        return wait_for(lambda: self.xdotool("search", "--onlyvisible", "--name", title).split(), title)[0]

    def screenshot(self, name, window="root"):
        """None in a test that is not marked `painted`."""
        if unpainted():
            return None
        SCREENSHOTS.mkdir(parents=True, exist_ok=True)
        path = SCREENSHOTS / f"{name}.png"
        self.run("import", "-window", window, path)
        return Image.open(path).convert("RGB")


class Program:
    """A running program. Each line of JSON that it prints is a frame, and the rest is its log."""

    def __init__(self, command, environment, folder=None):
        self.frames, self.log, self.pages, self.reports, self.messages = [], [], [None], [], []
        self.process = subprocess.Popen(
            list(map(str, command)),
            env=environment,
            cwd=folder,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )
        self.reader = threading.Thread(target=self.read, daemon=True)
        self.reader.start()

    def read(self):
        for line in self.process.stdout:
            if line.startswith('{"'):
                self.frames.append(json.loads(line))
            elif line.startswith("menu "):
                self.pages.append(json.loads(line.removeprefix("menu ")))
            elif line.startswith("message "):
                self.messages.append(json.loads(line.removeprefix("message ")))
            elif line.startswith("xr "):
                self.reports.append(json.loads(line.removeprefix("xr ")))
            else:
                self.log.append(line.rstrip())

    def stop(self):
        self.process.terminate()
        self.process.wait()
        self.reader.join(5)

    def wait(self, condition, what):
        def check():
            assert self.process.poll() is None, f"it ended while waiting for {what}: {self.log[-20:]}"
            return condition()

        return wait_for(check, what, lambda: f"Last frame: {str(self.frames[-1:]):.1000}. Log: {self.log[-10:]}")

    def says(self, *words):
        """Waits for a line of the log that has all of them."""
        return self.wait(lambda: next((line for line in self.log if all(it in line for it in words)), None), words)

    def ending(self):
        """Its status, once it has ended and all that it printed has been read."""
        status = self.process.wait(PATIENCE)
        self.reader.join()
        return status

    def until(self, probe, holds):
        """Waits for a new frame in which `holds` is true of the probe, and returns its value."""
        seen = len(self.frames)
        self.wait(lambda: any(holds(frame[probe]) for frame in self.frames[seen:]), probe)
        return self[probe]

    def settle(self, frames=4):
        seen = len(self.frames)
        self.wait(lambda: len(self.frames) >= seen + frames, "frames")

    def shows(self, title):
        """Waits for a page of the menus, or with None, for them to close."""
        self.wait(lambda: (self.pages[-1] or {}).get("title") == title, f"the page {title}")
        return self.pages[-1]

    def row(self, label):
        """Its index, its value, and its middle in pixels if it is in view."""
        return next((index, *rest) for index, (name, *rest) in enumerate(self.pages[-1]["rows"]) if name == label)

    def __getitem__(self, probe):
        return self.frames[-1][probe]


def traced(*probes):
    return [word for probe in probes for word in ("--trace", probe)]
