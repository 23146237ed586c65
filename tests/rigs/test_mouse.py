"""The real game in a window, driven by xdotool."""

import math

import pump
from desktop import BINARIES


def aim_at_lever(display, game):
    """Looks down at the handle, correcting as a player would."""
    for _ in range(12):
        handle, feet = game["Lever.handle"], game["Player.position"]
        error = math.asin(game["Player.gaze"][1]) - math.atan2(handle[1] - 1.7, handle[2] - feet[2])
        if abs(error) < 0.02:
            return
        display.xdotool("mousemove_relative", "--", 0, round(math.degrees(error) * 5))
        game.settle(3)
    raise AssertionError("the mouse does not aim")


def test_it_walks_to_the_lever_and_opens_the_door(display, play):
    game = play()
    display.xdotool("keydown", "w")
    game.until("Player.position", lambda feet: feet[2] > 1.0)
    display.xdotool("keyup", "w")
    game.until("Player.velocity.length", lambda speed: speed == 0)
    aim_at_lever(display, game)
    display.screenshot("mouse-aiming", game.window)

    display.xdotool("mousedown", 1)
    game.until("Lever.held", bool)
    display.xdotool("mousemove_relative", 0, 60)
    game.settle(6)
    assert 0.1 < game["Door.value"] < 0.9
    for _ in range(4):
        display.xdotool("mousemove_relative", 0, 60)
    game.until("Door.value", lambda value: value == 1)
    game.settle()
    assert game["Lever.held"]
    display.screenshot("mouse-door-open", game.window)


def test_it_finishes_a_level_made_from_an_imported_machine(display, launch):
    game = pump.start(display, launch)
    pump.walk_by_keys(display, game, pump.STAND)
    for step in pump.STEPS:
        pump.turn_by_mouse(display, game, *step)
    display.screenshot("mouse-pump", game.window)
    game.until("Finish.done", bool)


def test_escape_pauses_and_frees_the_cursor_and_resuming_takes_it_back(display, play):
    game = play()
    display.xdotool("key", "Escape")
    game.shows("Paused")
    game.settle()
    gaze = game["Player.gaze"]
    display.xdotool("mousemove", 2, 2, "mousemove_relative", 20, 20)
    game.settle()
    assert game["Player.gaze"] == gaze
    assert display.xdotool("getmouselocation").startswith("x:22 y:22")

    display.xdotool("mousemove", "--window", game.window, *map(round, game.row("Resume")[2]), "click", 1)
    game.shows(None)
    game.settle()
    display.xdotool("mousemove_relative", 2000, 0)
    game.until("Player.gaze", lambda now: now != gaze)
    assert int(display.xdotool("getmouselocation").split()[0].removeprefix("x:")) < 1599, "it reached the screen's edge"


def test_losing_focus_releases_the_keys_and_the_cursor(display, play):
    game = play()
    display.xdotool("keydown", "s")
    game.until("Player.velocity.length", lambda speed: speed > 2)
    other = play()
    game.until("Player.velocity.length", lambda speed: speed == 0)
    display.xdotool("keyup", "s")
    gaze = game["Player.gaze"]
    display.xdotool("key", "Escape", "mousemove_relative", 50, 0)
    game.settle()
    assert game["Player.gaze"] == gaze
    other.stop()


def test_keys_go_by_position_and_a_tap_between_frames_counts(display, play):
    display.run("setxkbmap", "fr")
    try:
        game = play()
        display.xdotool("keydown", "z")  # where W is on a US keyboard
        game.until("Player.position", lambda feet: feet[2] > 0.2)
        display.xdotool("keyup", "z", "key", "--delay", 0, "f")
        game.until("Player.flying", bool)
    finally:
        display.run("setxkbmap", "us")


def test_a_bad_settings_file_is_reported_and_left_and_the_defaults_apply(display, play, tmp_path):
    text = "version = 1\n[bindings]\nforward = ['key.ww']\n"
    game = play(settings=text)
    display.xdotool("keydown", "w")
    game.until("Player.position", lambda feet: feet[2] > 0.2)
    display.xdotool("keyup", "w")
    assert any("settings.toml, line 3" in line and "'key.w'" in line for line in game.log)
    assert (tmp_path / "fulcrum/settings.toml").read_text() == text


def test_the_example_with_its_own_player_works_a_lever(display, launch):
    example = launch(BINARIES / "examples/own_player")
    window = display.window("Fyrox Game")
    example.wait(lambda: example.frames, "the lever's first signal")
    display.xdotool("windowactivate", "--sync", window, "mousemove", "--window", window, 200, 100, "mousedown", 1)

    def drag():
        display.xdotool("mousemove_relative", 0, 4)
        return example["lever"] == 1

    example.wait(drag, "the lever's stop")
    display.xdotool("mouseup", 1)
