"""A job in the real window: choosing its mode, a hint, its result, and a packed course."""

import csv
import json
import shutil
import subprocess

import pytest
from desktop import BINARIES, PROJECT, traced
from test_menus import click, start

COURSE = PROJECT / "tests/fixtures/course"


def result(folder):
    with open(folder / "result.csv", encoding="utf-8-sig", newline="") as file:
        return next(csv.DictReader(file))


@pytest.mark.painted
def test_a_hint_in_practice_lights_the_step_and_the_recording_has_it(display, launch, tmp_path):
    folder = tmp_path / "out"
    game = start(display, launch, "pump_room", "--report", folder, "--trainee", "Zoë", *traced("Stop the pump.shown"))
    game.shows("Change the impeller of pump P-101")
    game.settle()
    behind = display.screenshot("job-mode", game.window).resize((16, 9)).getpixel((13, 4))
    assert min(behind) > 30, "the room is not seen behind the menu"
    click(display, game, "Practice")
    game.settle()

    def lit(name):
        pixels = display.screenshot(name, game.window).resize((640, 360)).getdata()
        return sum(red < 170 and green > 200 and blue > 220 for red, green, blue in pixels)

    before = lit("job-practice")
    display.xdotool("key", "Escape")
    game.shows("Paused")
    click(display, game, "Show a hint")
    game.until("Stop the pump.shown", bool)
    game.settle()
    assert lit("job-hint") > before + 20
    display.xdotool("key", "Escape")
    game.shows("Paused")
    x, y = game.row("Quit")[2]
    display.xdotool("mousemove", "--window", game.window, round(x), round(y), "click", 1)
    assert game.ending() == 0
    assert [result(folder)[key] for key in ("outcome", "mode", "trainee")] == ["Not finished", "Practice", "Zoë"]
    (folder / "replay.toml").write_text('replay = "recording.jsonl"\nwatch = ["Job.hints"]')
    trace = subprocess.check_output([BINARIES / "fulcrum", "playtest", "--trace", folder / "replay.toml"], text=True)
    assert json.loads(trace.splitlines()[-1])["Job.hints"] == 1


def test_an_exam_offers_no_hint_and_no_save(display, launch):
    game = start(display, launch, "pump_room", "--mode", "exam")
    display.xdotool("key", "Escape")
    labels = [row[0] for row in game.shows("Paused")["rows"]]
    assert not {"Show a hint", "Save", "Load the save"} & set(labels)


def test_a_packed_course_has_its_own_menu_shows_a_result_and_leads_on(display, launch, tmp_path):
    shutil.copytree(COURSE, tmp_path / "author")
    command = [BINARIES / "fulcrum", "pack", "../pack", "data/levels/first.rgs", "--title", "Курс 泵"]
    subprocess.run(command, cwd=tmp_path / "author", check=True)
    shutil.rmtree(tmp_path / "author")
    # As Notepad saves it.
    course = tmp_path / "pack/data/course.toml"
    course.write_bytes(b"\xef\xbb\xbf" + course.read_bytes().replace(b"\n", b"\r\n"))
    game = launch(tmp_path / "pack/fulcrum", *traced("menu", "Player.position"))
    game.window = display.window("^Fulcrum$")
    display.xdotool("windowactivate", "--sync", game.window)
    game.shows("Курс 泵")
    click(display, game, "Play")
    assert [row[0] for row in game.pages[-1]["rows"]] == ["First", "Back"]
    click(display, game, "First")
    game.shows("First")
    click(display, game, "Guided")
    game.settle(8)
    display.screenshot("job-languages", game.window)
    display.xdotool("keydown", "w")
    page = game.shows("Passed")
    display.xdotool("keyup", "w")
    game.settle()
    display.screenshot("job-result", game.window)
    assert page["note"].startswith("Score 90 of 100") and page["rows"][1][:2] == ["Μην πατάτε τη γραμμή.", "-10"]
    click(display, game, "Go on")
    (saved,) = (tmp_path / "fulcrum/results").iterdir()
    assert result(saved)["score"] == "90" and (saved / "recording.jsonl").exists()
    click(display, game, "Next")
    game.shows("Change the impeller of pump P-101")


@pytest.mark.painted
def test_a_headset_chooses_the_mode_in_the_room_and_begins_the_job(scripted):
    scripted.cue(size=[320, 320])
    game = scripted.play("pump_room", "Stop the pump.shown")
    game.shows("Change the impeller of pump P-101")
    scripted.frames(20)
    for picture, metres in scripted.capture("job-mode-vr"):
        assert min(picture.resize((8, 8)).getpixel((4, 0))) > 30 and 1 < metres(160, 310) < 3
    scripted.choose("Guided")
    game.until("Stop the pump.shown", bool)
