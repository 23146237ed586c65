"""The real game in a window, driven through gilrs by virtual Bluetooth pads."""

import pump
import pytest
from desktop import BINARIES
from pad_models import (
    DUALSENSE,
    DUALSENSE_TOUCHPAD,
    EAST,
    GAS,
    HAT_Y,
    NORTH,
    REMOTE,
    RIGHT_BUMPER,
    RY,
    RZ,
    TOUCH,
    WEST,
    XBOX,
    XBOX_UNLISTED,
    X,
    Y,
    Z,
)

EV_ABS = 3


def hold_until(game, pad, axis, share, probe, holds):
    """A real stick trembles, so a game that opens the pad late still hears of it."""
    seen = len(game.frames)

    def push():
        pad.axis(axis, share * 0.98)
        pad.axis(axis, share)
        return any(holds(frame[probe]) for frame in game.frames[seen:])

    game.wait(push, probe)


def stop(game, pad, axis):
    pad.axis(axis, 0)
    game.settle(2)


def resume(game, pad):
    """Presses until the game has found the pad again."""

    def press():
        pad.tap(EAST)
        game.settle()
        return game.pages[-1] is None

    game.wait(press, "the menu to close")


def walk_and_aim(game, pad, look_axis):
    hold_until(game, pad, Y, -0.6, "Player.position", lambda feet: feet[2] > 1.2)
    stop(game, pad, Y)
    drop = (game["Lever.handle"][1] - 1.7) / (game["Lever.handle"][2] - game["Player.position"][2])
    hold_until(game, pad, look_axis, 0.27, "Player.gaze", lambda gaze: gaze[1] / gaze[2] < drop + 0.05)
    stop(game, pad, look_axis)


def test_it_opens_the_door_across_a_dropout_and_rumbles_at_the_stop(display, play, connect):
    pad, game = connect(XBOX), play()
    walk_and_aim(game, pad, RZ)
    display.screenshot("pad-aiming", game.window)
    pad.axis(GAS, 1)
    hold_until(game, pad, RZ, 0.4, "Door.value", lambda value: value > 0.03)

    # It drops out with the trigger and the stick down.
    pad.disconnect()
    assert "disconnected" in game.shows("Paused")["note"]
    before = game.frames[-1]
    game.settle()
    assert game["Player.gaze"] == before["Player.gaze"] and game["Door.value"] < 0.9

    pad = connect(XBOX)
    resume(game, pad)
    game.until("Lever.held", lambda held: not held)
    hold_until(game, pad, GAS, 1, "Lever.held", bool)
    assert not any(map(any, pad.rumble))
    hold_until(game, pad, RZ, 1, "Door.value", lambda value: value == 1)
    game.wait(lambda: any(strong > 10000 for strong, _ in pad.rumble), "rumble")
    display.screenshot("pad-door-open", game.window)


def test_it_finishes_a_level_made_from_an_imported_machine(display, launch, connect):
    pad, game = connect(XBOX), pump.start(display, launch)
    hold_until(game, pad, Y, -0.7, "Player.position", lambda feet: feet[2] > pump.STAND)
    stop(game, pad, Y)

    def aim(part, axis, index):
        error = pump.aim_error(game, part)[index]
        pad.axis(axis, 0 if abs(error) < 1 else (0.22 + min(abs(error), 20) / 100) * error / abs(error))
        game.settle(1)
        return abs(error) < 1

    for part, probe in pump.STEPS:
        for index, axis in enumerate((Z, RZ)):
            game.wait(lambda it=(part, axis, index): aim(*it), f"the aim at {part}")
        hold_until(game, pad, GAS, 1, f"{part}.held", bool)
        hold_until(game, pad, Z, -1, probe, lambda value: value == 1)
        stop(game, pad, Z)
        display.screenshot(f"pad-{part.lower()}", game.window)
        stop(game, pad, GAS)
    game.until("Finish.done", bool)


def test_a_pad_that_drops_and_returns_at_once_works_again(play, connect):
    pad, game = connect(XBOX), play()
    for push in (1, -1, 1, -1):
        hold_until(game, pad, X, push, "Player.velocity.length", lambda speed: speed > 2)
        pad.disconnect()
        pad = connect(XBOX)
        game.shows("Paused")
        resume(game, pad)
        game.until("Player.velocity.length", lambda speed: speed == 0)


@pytest.mark.parametrize(
    ("model", "look", "trigger", "top_button"), [(XBOX_UNLISTED, RZ, GAS, WEST), (DUALSENSE, RY, RZ, NORTH)]
)
def test_other_pads_work_the_lever_and_fly(play, connect, model, look, trigger, top_button):
    game = play()
    pad = connect(model)
    walk_and_aim(game, pad, look)
    pad.axis(trigger, 1)
    hold_until(game, pad, look, 1, "Door.value", lambda value: value == 1)
    stop(game, pad, look)
    stop(game, pad, trigger)

    pad.tap(top_button)
    pad.key(RIGHT_BUMPER, True)
    game.until("Player.position", lambda feet: feet[1] > 4)
    pad.key(RIGHT_BUMPER, False)
    hold_until(game, pad, Y, -1, "Player.position", lambda feet: feet[2] > 8 and feet[1] > 4)


def test_drift_and_a_touchpad_move_nothing_and_the_dpad_walks(play, connect):
    touchpad, pad, game = connect(DUALSENSE_TOUCHPAD), connect(DUALSENSE), play()
    pad.axis(X, 0.07)
    pad.axis(Y, 0.07)
    touchpad.axis(X, 0.9)
    touchpad.key(TOUCH, True)
    touchpad.axis(Y, 0.9)
    game.settle(6)
    assert abs(game["Player.position"][0]) < 0.01 and game["Player.velocity.length"] == 0
    pad.axis(HAT_Y, -1)
    game.until("Player.position", lambda feet: feet[2] > 0.3)
    pad.axis(HAT_Y, 0)
    game.until("Player.velocity.length", lambda speed: speed == 0)


def test_a_remote_with_no_mapping_is_bound_by_its_codes(play, connect):
    pad, game = connect(REMOTE), play(settings="[bindings]\nfly = ['pad.292']")
    pad.axis(Y, -0.3)
    hold_until(game, pad, Y, -1, "Player.position", lambda feet: feet[2] > 0.3)
    pad.tap(292)
    game.until("Player.flying", bool)


def test_with_rumble_off_nothing_is_sent_and_an_inverted_mapping_is_obeyed(play, connect):
    mapping = "05000000ffff00000100000001000000,Remote,a:b0,leftx:a0,lefty:a1~,platform:Linux,"
    xbox, remote = connect(XBOX), connect(REMOTE)
    game = play(settings="[pad]\nrumble = false", SDL_GAMECONTROLLERCONFIG=mapping)
    hold_until(game, remote, Y, 1, "Player.position", lambda feet: feet[2] > 0.3)
    assert xbox.rumble == []


def test_a_trigger_that_is_let_go_slowly_is_not_pressed_again(play, connect):
    pad, game = connect(XBOX), play(settings="[bindings]\nfly = ['pad.right_trigger']")
    for share in (1, 0.63, 0.5, 0):
        pad.axis(GAS, share)
        game.settle(3)
        assert game["Player.flying"]


def test_a_pedal_at_rest_is_not_a_stick(play, connect):
    pedals, game = connect(REMOTE), play()
    for share in (-0.98, -1, -0.99):
        pedals.axis(Y, share)
        game.settle(2)
    assert game["Player.velocity.length"] == 0


def test_a_fault_in_gilrs_lets_go_of_the_pad_and_finds_it_again(play, connect):
    pad, game = connect(XBOX), play()
    hold_until(game, pad, X, 1, "Player.velocity.length", lambda speed: speed > 2)
    pad.send(EV_ABS, RY, 1)  # an axis that it never said it had
    game.says("The gamepad library has failed")
    game.until("Player.velocity.length", lambda speed: speed == 0)
    hold_until(game, pad, X, -1, "Player.velocity.length", lambda speed: speed > 2)


def test_a_pad_works_in_a_headset_whose_window_lacks_the_focus(display, scripted, connect):
    pad, game = connect(XBOX), scripted.play()
    display.xdotool("windowminimize", "--sync", display.window("^Fulcrum$"))
    scripted.frames(5)
    hold_until(game, pad, Y, -1, "Player.position", lambda feet: feet[2] > 0.3)


def test_the_live_doctor_shows_each_control_and_only_the_pad_in_use_is_sent_a_pulse(display, launch, connect):
    idle, pad, doctor = connect(XBOX), connect(XBOX), launch(BINARIES / "fulcrum", "doctor", "--live")
    display.xdotool("windowactivate", "--sync", display.window("^Fulcrum$"))
    doctor.says("Headset: none")
    doctor.wait(lambda: pad.axis(X, 0.49) or pad.axis(X, 0.5) or "Left pad stick x: 0.5" in doctor.log, "the stick")
    assert pad.rumble == []
    pad.key(EAST, True)
    doctor.says("B: 1.0")
    doctor.wait(lambda: len(pad.rumble) == 2, "a pulse and its end")
    assert all(pad.rumble[0]) and pad.rumble[1] == (0, 0) and idle.rumble == []
    display.screenshot("doctor-live", display.window("^Fulcrum$"))
    display.xdotool("key", "Escape")
    assert doctor.ending() == 0


def test_the_doctor_names_the_driver_and_each_pads_mapping(launch, connect):
    for model in (XBOX_UNLISTED, DUALSENSE, REMOTE):
        connect(model)
    doctor = launch(BINARIES / "fulcrum", "doctor")
    assert doctor.process.wait(90) == 0
    doctor.reader.join()
    report = "\n".join(doctor.log)
    for words in (
        "OpenGL",
        "by vendor and product",
        "SDL's mapping, rumble, battery 75%",
        "no known mapping",
        "OpenXR: ",
    ):
        assert words in report
