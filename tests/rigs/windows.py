"""The zip of `make dist-windows` under Wine, for `make test-windows`."""

import re
import shutil
import subprocess

import pytest
import wine
from desktop import PROJECT, wait_for
from scripted import FOR_EVER, NO_HEADSET
from test_menus import click

WINDOWS_OWN = """advapi32 api-ms-win-core-synch-l1-2-0 api-ms-win-core-winrt-error-l1-1-0 api-ms-win-core-winrt-l1-1-0
    bcrypt bcryptprimitives combase dsound dwmapi gdi32 imm32 iphlpapi kernel32 msvcrt netapi32 ntdll ole32 oleaut32
    opengl32 pdh powrprof psapi rpcrt4 secur32 shell32 user32 userenv uxtheme ws2_32 xinput1_4"""


@pytest.mark.parametrize("program", ["fulcrum", "executor"])
def test_it_is_a_windowed_program_that_asks_for_the_fast_gpu_and_needs_only_windows_own_libraries(program):
    command = ["x86_64-w64-mingw32-objdump", "-p", wine.command(program)[-1]]
    headers = subprocess.run(command, check=True, capture_output=True, text=True).stdout
    assert "(Windows GUI)" in headers
    assert "] NvOptimusEnablement" in headers and "] AmdPowerXpressRequestHighPerformance" in headers
    assert set(re.findall(r"dll name: (.*)\.dll", headers.lower())) <= set(WINDOWS_OWN.split())


def test_the_playtests_pass_with_the_yard_on_each_device_and_with_windows_line_endings(launch, tmp_path):
    folder = shutil.copytree(wine.UNPACKED / "playtests", tmp_path / "Übungen 山田")
    for file in folder.rglob("*.toml"):
        file.write_bytes(file.read_bytes().replace(b"\n", b"\r\n"))
    run = launch(*wine.command(), "playtest", wine.path(folder))
    assert run.ending() == 0, run.log
    assert sum("yard_by_" in line and "9 of 9" in line for line in run.log) == 4


def test_a_designers_level_with_models_is_read_from_a_folder_with_any_name(launch, tmp_path):
    data = shutil.copytree(PROJECT / "tests/fixtures/machine/data", tmp_path / "Größe 山田/data")
    run = launch(*wine.command(), "check", wine.path(data / "levels/pump.rgs"))
    assert run.ending() == 0, run.log


def test_settings_and_saves_are_kept_in_a_folder_with_any_name(display, play):
    game = play()
    display.xdotool("key", "Escape")
    game.shows("Paused")
    click(display, game, "Save")
    game.wait(lambda: "Saved." in game.pages[-1]["note"], "the save")
    for label in ("Settings", "Mouse", "Grip"):
        click(display, game, label)
    wait_for((wine.CONFIG / "settings.toml").exists, "the settings")
    game.stop()

    game = play()
    display.xdotool("key", "Escape")
    game.shows("Paused")
    click(display, game, "Load the save")
    game.shows(None)
    display.xdotool("key", "Escape")
    game.shows("Paused")
    for label in ("Settings", "Mouse"):
        click(display, game, label)
    assert game.row("Grip")[1] == "Toggle"


def test_the_editors_executor_has_a_loader_and_its_window_does_not_wait_for_the_monitor(scripted):
    scripted.play("workshop", program="executor")
    assert set(scripted.reports("swap_interval")) == {0}


@pytest.mark.painted
def test_after_a_double_click_a_fatal_error_is_in_a_dialog_and_in_the_log(display, scripted):
    scripted.cue(fail={"xrGetSystem": [NO_HEADSET, FOR_EVER]})
    # As from a shortcut: through the shell, with no console and no standard handles.
    scripted.game = scripted.launch("wine", "start", wine.path(wine.command()[-1]), "--vr", **scripted.variables)
    dialog = display.window("^Fulcrum has stopped$")
    assert "has no headset" in (wine.CONFIG / "fulcrum.log").read_text()
    display.screenshot("windows-dialog", dialog)
    display.xdotool("windowactivate", "--sync", dialog, "key", "Return")


def test_a_level_begins_facing_its_way_wherever_the_cursor_was(display, play):
    for place in ((300, 200), (1500, 850)):
        display.xdotool("mousemove", *place)
        game = play()
        game.settle(10)
        assert game["Player.gaze"] == pytest.approx([0, 0, 1], abs=0.001)
        game.stop()
