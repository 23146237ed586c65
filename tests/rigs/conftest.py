"""Fixtures for the tests that drive the real programs."""

import os
import subprocess

import pytest
import wine
from desktop import Display, Program, traced, unpainted, wait_for
from scripted import Scripted

WORKSHOP_PROBES = (
    "Player.position",
    "Player.velocity.length",
    "Player.gaze",
    "Player.flying",
    "Lever.held",
    "Lever.handle",
    "Door.value",
)


def pytest_configure(config):
    config.addinivalue_line("markers", "painted: the test looks at pixels")


@pytest.fixture(autouse=True)
def paint(request, monkeypatch):
    """Most of a test's time would go on filling pixels. Every draw call is still made."""
    if not (request.node.get_closest_marker("painted") or os.environ.get("FULCRUM_PICTURES")):
        monkeypatch.setenv("LP_NO_RAST", "1")


@pytest.fixture(scope="session")
def display():
    read_end, write_end = os.pipe()
    command = ["Xvfb", "-displayfd", str(write_end), "-screen", "0", "1600x900x24", "-nolisten", "tcp", "-noreset"]
    # With umockdev's library in it, a process that forks can deadlock.
    plain = {**os.environ, "LD_PRELOAD": ""}
    server = subprocess.Popen(command, pass_fds=[write_end], env=plain, stderr=subprocess.DEVNULL)
    os.close(write_end)
    with os.fdopen(read_end) as number:
        display = Display(":" + number.readline().strip())
    manager = subprocess.Popen(["openbox"], env={**display.environment, "LD_PRELOAD": ""}, stderr=subprocess.DEVNULL)
    wait_for(lambda: display.xdotool("get_num_desktops"), "the window manager")
    if wine.IS_ON:
        wine.start(display)
    yield display
    if wine.IS_ON:
        wine.stop()
    for process in (manager, server):
        process.terminate()
        process.wait()


@pytest.fixture
def launch(display, tmp_path):
    """Starts a program with a config folder of its own, and stops it after the test."""
    programs = []
    if wine.IS_ON:
        wine.forget_settings()

    def launch(*command, folder=tmp_path, **variables):
        environment = {**display.environment, **unpainted(), "XDG_CONFIG_HOME": str(tmp_path), **variables}
        programs.append(Program(command, environment, folder))
        return programs[-1]

    yield launch
    for program in programs:
        program.stop()
    # The display outlives the test, and a button that is down cannot be pressed.
    display.xdotool("mouseup", 1, "keyup", "w", "keyup", "s")


@pytest.fixture
def connect(display):
    """Connects a virtual pad. It needs umockdev-wrapper."""
    from pads import Pad

    display.environment["UMOCKDEV_DIR"] = os.environ["UMOCKDEV_DIR"]
    pads = []

    def connect(model):
        pads.append(Pad(model))
        return pads[-1]

    yield connect
    for pad in pads:
        pad.disconnect()


@pytest.fixture
def play(display, launch, tmp_path):
    """Starts the game in the workshop, in a window that is small enough to draw quickly."""

    def play(settings=None, arguments=("workshop",), **variables):
        if settings is not None:
            (tmp_path / "fulcrum").mkdir()
            (tmp_path / "fulcrum/settings.toml").write_text(settings)
        game = launch(*wine.command(), *arguments, *traced("menu", *WORKSHOP_PROBES), **variables)
        game.window = display.window("^Fulcrum$")
        display.xdotool("windowsize", game.window, 640, 400, "windowactivate", "--sync", game.window)
        game.settle()
        return game

    return play


@pytest.fixture
def scripted(display, launch, tmp_path):
    """The scripted OpenXR runtime, which must have seen nothing forbidden by the end of the test."""
    runtime = Scripted(display, launch, tmp_path)
    yield runtime
    assert runtime.reports("violation") == []
