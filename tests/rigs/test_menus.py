"""The menus, progress and recording, in the real window with a mouse and keys."""

import json
import resource
import shutil
import subprocess

import pump
import pytest
from desktop import BINARIES, PROJECT, traced

SAVED = PROJECT / "tests/fixtures/format_1/progress.toml"


def start(display, launch, *arguments):
    game = launch(BINARIES / "fulcrum", *arguments, *traced("menu", "Player.position"))
    game.window = display.window("^Fulcrum$")
    display.xdotool("windowactivate", "--sync", game.window)
    game.settle()
    return game


def click(display, game, label, right=0, frames_after=2):
    x, y = game.row(label)[2]
    pages = len(game.pages)
    display.xdotool("mousemove", "--window", game.window, round(x + right), round(y), "click", 1)
    game.wait(lambda: len(game.pages) > pages, label)
    game.settle(frames_after)


def test_a_mouse_changes_settings_and_a_key_and_they_are_there_next_time(display, launch, tmp_path):
    game = start(display, launch)
    game.shows("FULCRUM")
    game.settle(8)
    display.screenshot("menu-title", game.window)
    for label in ("Settings", "Picture and sound"):
        click(display, game, label)
    for _ in range(2):
        click(display, game, "Volume", right=90)
    click(display, game, "Field of view", right=290)
    assert [game.row(label)[1] for label in ("Volume", "Field of view")] == ["80%", "70°"]
    display.screenshot("menu-settings", game.window)
    click(display, game, "Full screen")
    game.wait(lambda: "1600x900" in display.xdotool("getwindowgeometry", game.window), "a full screen")
    game.settle()
    click(display, game, "Full screen")
    game.wait(lambda: "1280x720" in display.xdotool("getwindowgeometry", game.window), "a window")
    game.settle()
    for label in ("Back", "Keys and buttons"):
        click(display, game, label)
    # A rebinding gives up after 6 s, which a slow machine can spend on two frames.
    click(display, game, "Fly", frames_after=0)
    display.xdotool("key", "space")
    game.shows("Keys and buttons")
    display.screenshot("menu-bindings", game.window)
    assert [game.row(label)[1].split()[0] for label in ("Fly", "Jump")] == ["Space", "F"], "the two are swapped"
    game.process.kill()
    game.ending()

    game = start(display, launch, "workshop", *traced("Player.flying"))
    display.xdotool("key", "space")
    game.until("Player.flying", bool)
    assert "volume = 0.8" in (tmp_path / "fulcrum/settings.toml").read_text()


def test_continue_and_restart_begin_at_the_checkpoint_with_its_door_open(display, launch, tmp_path):
    (tmp_path / "fulcrum").mkdir()
    shutil.copy(SAVED, tmp_path / "fulcrum")
    game = start(display, launch, *traced("Door.value"))
    click(display, game, "Continue")
    game.shows(None)
    game.until("Door.value", lambda value: value == 1)
    assert game["Player.position"][2] == 13
    display.xdotool("keydown", "w")
    game.until("Player.position", lambda feet: feet[2] > 15)
    display.screenshot("yard-objective", game.window)
    display.xdotool("keyup", "w", "key", "Escape")
    assert "Hoist the weight" in game.shows("Paused")["note"]
    game.settle()
    display.screenshot("menu-pause", game.window)
    click(display, game, "Restart from the checkpoint")
    game.until("Player.position", lambda feet: feet[2] == 13)
    game.until("Door.value", lambda value: value == 1)


def test_a_level_that_is_under_way_asks_before_it_starts_again_by_name_or_from_the_list(display, launch, tmp_path):
    (tmp_path / "fulcrum").mkdir()
    shutil.copy(SAVED, tmp_path / "fulcrum")
    game = start(display, launch, "yard")
    game.shows("The Yard")
    assert game.row("Continue")[1] == "1:35"
    click(display, game, "Start again")
    game.shows(None)
    display.xdotool("key", "Escape")
    game.shows("Paused")
    click(display, game, "Leave the level")
    game.shows("FULCRUM")
    for label in ("Play", "The Yard", "Continue"):
        click(display, game, label)
    game.until("Player.position", lambda feet: feet[2] == 13)


def test_the_ending_shows_the_time_and_saves_it(display, launch, tmp_path):
    done = ["Unbolt", "Switch on", "Cave in", "Set the points", "Ride", "Hit the target", "Fly", "Light the beacon"]
    progress = tmp_path / "fulcrum/progress.toml"
    progress.parent.mkdir()
    progress.write_text(f"last = 'yard'\n[levels.yard]\nseconds = 600\nresume = {{ done = {done} }}")
    game = start(display, launch)
    display.xdotool("key", "Return")
    assert "Your time: 10:03" in game.shows("Finished")["note"]
    assert "best_seconds = 603" in progress.read_text()
    for label in ("Leave the level", None, "Play"):
        click(display, game, label) if label else game.shows("FULCRUM")
    assert game.row("The Yard")[1] == "Best 10:03"


def test_with_no_room_on_the_disk_the_saved_settings_stay_whole_and_the_menu_says_so(display, launch, tmp_path):
    settings = tmp_path / "fulcrum/settings.toml"
    settings.parent.mkdir()
    settings.write_text("[mouse]\ninvert_y = true\n")
    game = launch("env", "--ignore-signal=XFSZ", BINARIES / "fulcrum", *traced("menu", "Player.position"))
    game.window = display.window("^Fulcrum$")
    game.settle()
    resource.prlimit(game.process.pid, resource.RLIMIT_FSIZE, (10, 10))
    for label in ("Settings", "Mouse", "Grip"):
        click(display, game, label)
    assert "cannot be saved" in game.pages[-1]["note"]
    assert settings.read_text() == "[mouse]\ninvert_y = true\n" and len(list(settings.parent.iterdir())) == 1


def test_a_recording_that_a_kill_cut_short_replays_bit_for_bit(display, launch, tmp_path):
    probes = ["Player.position", "Player.gaze", "Lever.value", "Moving target.position", "Ball.position"]
    game = start(display, launch, "workshop", "--record", tmp_path / "run.jsonl", *traced(*probes[1:]))
    display.xdotool("keydown", "w")
    game.until("Player.position", lambda feet: feet[2] > 1)
    display.xdotool("keyup", "w", "key", "Escape")
    game.shows("Paused")
    for label in ("Settings", "Mouse", "Invert up and down"):
        click(display, game, label)
    display.xdotool("key", "--delay", 0, "Escape", "Escape", "Escape")
    game.shows(None)
    game.settle()
    for command in (("mousemove_relative", "--", 0, -200), ("mousedown", 1), ("mousemove_relative", 9, 90)):
        display.xdotool(*command)
        game.settle(3)
    display.xdotool("key", "space")
    game.settle(8)
    game.process.kill()
    game.reader.join()

    with (tmp_path / "run.jsonl").open("a") as recording:
        recording.write('{"seconds":0.01,"fra')
    (tmp_path / "replay.toml").write_text(f"replay = 'run.jsonl'\nwatch = {probes}")
    result = subprocess.run(
        [BINARIES / "fulcrum", "playtest", tmp_path / "replay.toml", "--trace"], capture_output=True
    )
    assert result.returncode == 0, result.stderr

    def state(frame):
        """A game's trace is read after the walker has put landing feet on the ground, and a playtest's before."""
        (x, y, z), *rest = (frame[probe] for probe in probes)
        return str([x, y if y > 0 else 0, z, *rest])

    replayed = {state(json.loads(line)) for line in result.stdout.splitlines()}
    played = [state(frame) for frame in game.frames[1:]]
    assert len(set(played)) > 15 and game["Player.gaze"][1] < -0.2
    assert [(index, len(played)) for index, seen in enumerate(played) if seen not in replayed] == []


def test_a_playtest_can_be_watched(display, launch):
    watcher = launch(BINARIES / "fulcrum", "playtest", "--watch", PROJECT / "tests/playtests/door_by_mouse.toml")
    display.window("^Fulcrum$")
    # The real mouse and keys must not reach it.
    display.xdotool("keydown", "s")
    status = watcher.process.wait(90)
    display.xdotool("keyup", "s")
    watcher.reader.join()
    assert status == 0 and "draw calls" in watcher.log[-1] and " 0 draw" not in watcher.log[-1]


@pytest.mark.painted
def test_the_pause_menu_shows_a_designer_which_wires_are_on(display, launch):
    game = start(
        display, launch, pump.LEVEL, *traced("Player.head", "Player.gaze", "Player.velocity.length"), *pump.PROBES
    )

    def wires(name):
        """Whether any is drawn red, and whether any is drawn green."""
        game.settle(8)
        pixels = set(display.screenshot(name, game.window).getdata())
        is_red = any(r > 200 and max(g, b) < 70 and abs(g - b) < 15 for r, g, b in pixels)
        return is_red, any(g > 200 and max(r, b) < 110 for r, g, b in pixels)

    def choose(label):
        display.xdotool("key", "Escape")
        game.shows("Paused")
        click(display, game, label)
        game.shows(None)

    pump.walk_by_keys(display, game, -0.8)
    assert wires("signals-hidden") == (False, False)
    choose("Show the signals")
    assert wires("signals-off") == (True, False)
    pump.turn_by_mouse(display, game, *pump.STEPS[0])
    assert wires("signals-on") == (True, True)
    choose("Hide the signals")
    assert wires("signals-hidden") == (False, False)


def test_the_pause_menu_saves_and_loads_and_says_what_no_longer_fits(display, launch, tmp_path):
    def pause(game):
        display.xdotool("key", "Escape")
        game.shows("Paused")
        game.settle()

    game = start(display, launch, "workshop")
    display.xdotool("keydown", "w")
    game.until("Player.position", lambda feet: feet[2] > 1)
    display.xdotool("keyup", "w")
    game.settle(8)
    pause(game)
    saved_at = game["Player.position"]
    click(display, game, "Save")
    game.wait(lambda: "Saved." in game.pages[-1]["note"], "the save")
    game.settle()
    display.screenshot("menu-saved", game.window)
    game.process.kill()
    game.ending()

    file = tmp_path / "fulcrum/saves/workshop.json"
    save = json.loads(file.read_text())
    wrench = next(node for node in save["nodes"] if node["name"] == "Wrench" and "scripts" in node)
    wrench.update(name="Spanner", id=None)
    file.write_text(json.dumps(save))
    game = start(display, launch)
    for label in ("Play", "Workshop", "Load the save"):
        click(display, game, label)
    assert "'Spanner' is no longer in the level" in game.shows("Paused")["note"]
    game.settle()
    display.screenshot("menu-misfit", game.window)
    assert game["Player.position"] == pytest.approx(saved_at, abs=0.02)

    file.write_text(file.read_text()[:500])
    click(display, game, "Load the save")
    game.wait(lambda: "damaged" in game.pages[-1]["note"], "the refusal")
    assert game["Player.position"] == pytest.approx(saved_at, abs=0.02)


def test_an_export_starts_on_the_level_that_a_file_from_notepad_names(launch, tmp_path):
    (tmp_path / "export/data").mkdir(parents=True)
    shutil.copy(PROJECT / "tests/fixtures/lever.rgs", tmp_path / "export/data/Übung 1.rgs")
    (tmp_path / "export/data/start_level.txt").write_bytes("\ufeffdata/Übung 1.rgs \r\n".encode())
    game = launch(shutil.copy(BINARIES / "executor", tmp_path / "export"), *traced("Lever.value", "Player.grounded"))
    game.until("Player.grounded", bool)
    assert game["Lever.value"] == 0
