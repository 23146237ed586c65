"""The menus in the real window, with nothing but a virtual Bluetooth pad."""

from desktop import BINARIES, traced
from pad_models import DUALSENSE, EAST, HAT_X, REMOTE, SOUTH, START, Y


def start(display, launch):
    game = launch(BINARIES / "fulcrum", *traced("menu", "Player.flying", "Player.position"))
    game.window = display.window("^Fulcrum$")
    display.xdotool("windowsize", game.window, 640, 400, "windowactivate", "--sync", game.window)
    game.shows("FULCRUM")
    game.settle()
    return game


def press(game, pad, button):
    pages = len(game.pages)
    pad.tap(button)
    game.wait(lambda: len(game.pages) > pages, "the menu to change")


def flick(game, pad, axis, way):
    pages = len(game.pages)

    def tremble():
        """As a real stick does, so that a game that opens the pad late still hears of it."""
        if pad.values[axis] == pad.model.axes[axis][3]:
            pad.axis(axis, way * 0.3)  # on its way from the middle
        pad.axis(axis, way * 0.98)
        pad.axis(axis, way)
        return len(game.pages) > pages

    game.wait(tremble, "the menu to change")
    pad.axis(axis, 0)
    game.settle(2)


def select(game, pad, label):
    while gap := game.row(label)[0] - game.pages[-1]["selected"]:
        flick(game, pad, Y, 1 if gap > 0 else -1)


def choose(game, pad, *labels, button=SOUTH):
    for label in labels:
        select(game, pad, label)
        press(game, pad, button)


def test_a_pad_alone_goes_from_launch_to_exit(display, launch, connect, tmp_path):
    pad, game = connect(DUALSENSE), start(display, launch)
    choose(game, pad, "Settings", "Gamepad")
    assert game.pages[-1]["hint"].split() == ["Cross:", "choose", "Circle:", "back"]
    select(game, pad, "Dead zone")
    flick(game, pad, HAT_X, 1)
    choose(game, pad, "Handedness", "Handedness")
    assert "dead_zone = 0.2" in (tmp_path / "fulcrum/settings.toml").read_text()
    for _ in range(2):
        press(game, pad, EAST)
    choose(game, pad, "Play", "Workshop")
    game.shows(None)
    game.settle()
    assert game["Player.position"][1] < 0.01, "the press that chose the level made no jump"
    pad.axis(Y, -1)
    game.until("Player.position", lambda feet: feet[2] > 0.3)
    press(game, pad, START)
    game.settle()
    paused_at = game["Player.position"]
    game.settle()
    assert game["Player.position"] == paused_at and game.shows("Paused")["selected"] == 0
    pad.axis(Y, 0)
    game.settle(2)
    select(game, pad, "Quit")
    pad.tap(SOUTH)
    assert game.process.wait(90) == 0


def test_a_remote_with_no_mapping_rebinds_itself(display, launch, connect):
    pad, game = connect(REMOTE), start(display, launch)
    choose(game, pad, "Settings", "Keys and buttons", "Fly", button=288)
    press(game, pad, 292)
    assert game.row("Fly")[1].endswith("Button 292")
    game.settle(2)
    flick(game, pad, Y, -1)
    choose(game, pad, "Back", "Back", "Play", "Workshop", button=288)
    game.shows(None)
    game.settle()
    pad.tap(292)
    game.until("Player.flying", bool)
    pad.tap(293)
    game.shows("Paused")
