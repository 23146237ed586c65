"""The real game against a runtime that refuses, stops, stumbles and dies."""

import time

import pytest
import wine
from desktop import traced
from scripted import (
    DEPTH,
    FOR_EVER,
    INSTANCE_LOST,
    MARKER_LEVEL,
    NO_HEADSET,
    PROBES,
    RUNTIME_FAILURE,
    SESSION_LOST,
    STICK,
    WRONG_GPU,
    tracked,
)


@pytest.mark.parametrize(
    ("cue", "cause", "remedy"),
    [
        ({"fail": {"xrGetSystem": [NO_HEADSET, FOR_EVER]}}, "has no headset", "Connect one"),
        ({"extensions": [DEPTH]}, "does not support OpenGL", "such as SteamVR"),
        ({"formats": [0x8058]}, "does not support sRGB", "such as SteamVR"),
        ({"fail": {"xrCreateSession": [WRONG_GPU, FOR_EVER]}}, "draws with llvmpipe", "the game"),
    ],
)
def test_a_runtime_that_cannot_serve_is_named_with_the_remedy(scripted, cue, cause, remedy):
    scripted.cue(**cue)
    game = scripted.start("--vr", wine.path(MARKER_LEVEL))
    assert game.ending() == 1 and cause in game.log[-1] and remedy in game.log[-1].partition(cause)[2]


def test_each_state_draws_and_takes_input_as_the_specification_says(scripted):
    scripted.cue(is_eager=False, inputs={STICK: 1})
    game = scripted.start("--vr", wine.path(MARKER_LEVEL), *traced(*PROBES))
    game.wait(lambda: "IDLE" in scripted.reports("event"), "a session")
    # Every edge of the specification's diagram that leads on, one at a time and then all at once.
    tour = "READY SYNCHRONIZED STOPPING READY SYNCHRONIZED VISIBLE SYNCHRONIZED VISIBLE FOCUSED VISIBLE FOCUSED"
    for state in [*tour.split(), "VISIBLE", "SYNCHRONIZED", "STOPPING"]:
        if state == "STOPPING":
            ends = scripted.reports("call").count("xrEndSession")
            scripted.cue(events=[state])
            game.wait(lambda ends=ends: scripted.reports("call").count("xrEndSession") > ends, "the session's end")
            continue
        assert len(scripted.frames(4, events=[state])) == (2 if state in ("VISIBLE", "FOCUSED") else 0), state
        game.until("Player.velocity.length", lambda speed, state=state: speed > 1 if state == "FOCUSED" else speed == 0)

    began, frames, submitted = time.monotonic(), len(game.frames), len(scripted.reports("cue"))
    game.settle(30)
    assert len(game.frames) - frames < 65 * (time.monotonic() - began) + 5, "an idle game must rest"
    assert len(scripted.reports("cue")) == submitted
    assert len(scripted.frames(events=["READY", "SYNCHRONIZED", "VISIBLE", "FOCUSED"])) == 2
    scripted.cue(events=["VISIBLE", "SYNCHRONIZED", "STOPPING", "EXITING"])
    game.says("VR has ended", "closed the session")


ENDINGS = [
    ({"events": ["LOSS_PENDING"]}, "lost the headset"),
    ({"events": ["instance_loss"]}, "lost the headset"),
    ({"fail": {"xrWaitFrame": [SESSION_LOST, FOR_EVER]}}, "lost the headset"),
    ({"fail": {"*": [INSTANCE_LOST, FOR_EVER]}}, "lost the headset"),
    ({"fail": {"*": [RUNTIME_FAILURE, FOR_EVER]}}, "Restart it"),
    ({"events": ["VISIBLE", "SYNCHRONIZED", "STOPPING", "EXITING"]}, "closed the session"),
]


def test_a_headset_is_joined_late_and_after_every_kind_of_loss_with_the_level_as_it_stood(display, scripted):
    scripted.cue(fail={"xrGetSystem": [NO_HEADSET, FOR_EVER]})
    game = scripted.start(wine.path(MARKER_LEVEL), *traced(*PROBES))
    display.xdotool("windowactivate", "--sync", display.window("^Fulcrum$"))
    game.settle()
    display.xdotool("key", "Escape")
    game.shows("Paused")
    scripted.choose("Play in a headset")
    game.wait(lambda: "Connect one" in game.pages[-1]["note"], "the cause")

    for number, (ending, cause) in enumerate(ENDINGS):
        feet = game["Player.position"]
        scripted.cue(fail={}, head=tracked((0.3 * number, 1.6, 1), yaw=50 * number))
        scripted.choose("Play in a headset")
        scripted.drawn()
        scripted.choose("Resume")
        game.shows(None)
        scripted.frames()
        assert game["Player.position"] == pytest.approx(feet, abs=0.01)
        assert game["Player.gaze"] == pytest.approx([0, 0, 1], abs=0.001)
        scripted.frames(8, inputs={STICK: 1})
        scripted.frames(inputs={})
        game.until("Player.velocity.length", lambda speed: speed == 0)
        assert game["Player.position"][2] > feet[2] + 0.02
        scripted.cue(**ending)
        assert cause in game.shows("Paused")["note"]
    game.wait(lambda: scripted.reports("call").count("xrDestroySwapchain") == 4 * len(ENDINGS), "all to be destroyed")


FRAME_CALLS = """xrPollEvent xrWaitFrame xrBeginFrame xrLocateSpace xrSyncActions xrGetActionStateFloat xrLocateViews
    xrAcquireSwapchainImage xrWaitSwapchainImage xrReleaseSwapchainImage xrEndFrame"""


def test_an_error_that_passes_costs_only_its_frame(scripted):
    scripted.cue(fail={"xrBeginSession": [RUNTIME_FAILURE, 2]}, is_careless_with_gl=True, least_opengl=[9, 1])
    game = scripted.play()
    game.says("asks for OpenGL 9.1")
    for call in FRAME_CALLS.split():
        assert len(scripted.frames(5, fail={call: [RUNTIME_FAILURE, 2]})) == 2, call
        assert scripted.reports("failed").count(call) == 2
    assert not any("VR has ended" in line for line in game.log)


@pytest.mark.parametrize(("name", "call"), [("SteamVR/OpenXR", "xrDestroyInstance"), ("Other", "xrDestroySession")])
def test_quitting_ends_the_game_even_if_the_runtime_hangs(scripted, name, call):
    scripted.cue(name=name, hangs_in=call)
    game = scripted.play()
    scripted.pause()
    while game.pages[-1]["selected"] != game.row("Quit")[0]:
        scripted.tap(STICK, 1)
    scripted.cue(inputs={"/user/hand/right/input/trigger/value": 1})
    assert game.ending() == 0
    assert (call in scripted.reports("call")) == (name == "Other" or wine.IS_ON)


def test_the_headset_goes_on_with_its_window_minimised_and_without_the_focus(display, scripted):
    game = scripted.play()
    window = display.window("^Fulcrum$")
    display.xdotool("windowminimize", "--sync", window)
    scripted.frames(10)
    seen = len(scripted.reports("eyes"))
    scripted.frames(20, inputs={STICK: 1})
    assert all(scripted.reports("eyes")[seen:]) and game["Player.velocity.length"] > 1


def test_the_keys_still_work_the_menus_while_the_headset_sleeps_and_a_runtime_that_hangs_is_named(display, scripted):
    game = scripted.play()
    scripted.cue(events=["VISIBLE", "SYNCHRONIZED", "STOPPING"], hangs_in="xrDestroyInstance")
    game.wait(lambda: "xrEndSession" in scripted.reports("call"), "the session's end")
    window = display.window("^Fulcrum$")

    def has_focus():
        display.xdotool("mousemove", "--window", window, 50, 50, "click", 1, "sleep", 1)
        return display.xdotool("getwindowfocus", "-f").strip() == window

    game.wait(has_focus, "the focus")
    display.xdotool("key", "Escape")
    game.shows("Paused")
    scripted.choose("Play in the window")
    scripted.choose("Play in a headset")
    game.wait(lambda: "has not let go" in game.pages[-1]["note"], "the cause")
