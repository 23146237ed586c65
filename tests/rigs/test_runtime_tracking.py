"""Where the player is put, and how the room, the head and time are followed, in the scripted runtime."""

import math

import pytest
from scripted import DEPTH, GUESSED, LEFT, OPENGL, RIGHT, STICK, TURNING_ONLY, tracked

AHEAD = pytest.approx([0, 0, 1], abs=0.001)


def test_a_level_a_restart_and_a_checkpoint_begin_on_the_mark_wherever_the_player_stands(scripted):
    scripted.cue(head=tracked((1.1, 1.82, 0), yaw=120))
    game = scripted.play("workshop")
    for place, degrees, row in [
        ((0.6, 1.7, 0.8), -70, "Start again"),
        ((0, 1.5, 1), 175, "Restart from the checkpoint"),
    ]:
        eyes = scripted.world["head"][0][1]
        assert game["Player.head"] == pytest.approx([0, eyes, 0], abs=0.01) and game["Player.gaze"] == AHEAD
        scripted.frames(6, head=tracked(place, yaw=degrees))
        assert math.hypot(*game["Player.head"][::2]) > 0.5
        scripted.pause()
        scripted.choose(row)
        game.shows(None)
        scripted.frames(6)
    assert game["Player.head"] == pytest.approx([0, 1.5, 0], abs=0.01) and game["Player.gaze"] == AHEAD


def test_a_headset_that_lay_on_a_desk_is_centred_once_it_is_worn_and_again_by_the_runtime(scripted):
    scripted.cue(is_eager=False, head=tracked((2, 0.8, 1), yaw=90))
    game = scripted.start("--vr", "workshop", "--trace", "Player.head", "--trace", "Player.gaze")
    game.wait(lambda: "IDLE" in scripted.reports("event"), "a session")
    scripted.frames(events=["READY", "SYNCHRONIZED", "VISIBLE"])
    scripted.frames(head=tracked((2, 0.8, 1), yaw=180))
    assert game["Player.gaze"] == pytest.approx([1, 0, 0], abs=0.001), "the world must not follow the head"
    scripted.frames(events=["FOCUSED"], head=tracked((1, 1.6, 1), yaw=-30))
    assert game["Player.head"] == pytest.approx([0, 1.6, 0], abs=0.01) and game["Player.gaze"] == AHEAD
    scripted.frames(head=tracked((1, 1.6, 1), yaw=60))
    assert game["Player.gaze"] == pytest.approx([1, 0, 0], abs=0.001)
    scripted.frames(events=["recentre"])
    assert game["Player.gaze"] == AHEAD


@pytest.mark.parametrize(("more", "height"), [([], 1.7), (["XR_EXT_local_floor"], 1.45)])
def test_with_no_room_set_up_it_plays_in_the_local_space_until_there_is_one(scripted, more, height):
    scripted.cue(has_stage=False, extensions=[OPENGL, DEPTH, *more], head=tracked((0.4, 1.45, 0)))
    game = scripted.play()
    assert game["Player.head"] == pytest.approx([0, height, 0], abs=0.01)
    scripted.frames(has_stage=True)
    assert game["Player.head"] == pytest.approx([0, 1.45, 0], abs=0.01)


def test_a_head_whose_position_is_lost_turns_where_it_was(scripted):
    game = scripted.play()
    eyes = scripted.frames(head=tracked((5, 5, 5), yaw=90, flags=TURNING_ONLY))
    assert [eye["position"] for eye in eyes] == [pytest.approx([0, 1.6, z], abs=0.001) for z in (0.0315, -0.0315)]
    assert game["Player.gaze"] == pytest.approx([1, 0, 0], abs=0.001)
    assert scripted.frames(head=tracked((0, 1.6, 0), flags=0)) == []
    assert len(scripted.frames(head=tracked((0, 1.6, 0), flags=GUESSED))) == 2


def test_a_hand_that_is_only_guessed_is_believed_for_a_second(scripted):
    scripted.cue(rate=10)
    game = scripted.play("workshop", "Player/Right hand.visible")
    shown = len(game.frames)
    scripted.frames(14, hands=[tracked((x, 1, -0.3), flags=GUESSED) for x in (-0.3, 0.3)])
    assert 9 <= sum(frame["Player/Right hand.visible"] for frame in game.frames[shown:]) <= 12
    assert not game["Player/Right hand.visible"]


def test_a_stick_at_rest_moves_nothing_and_a_walk_is_as_fast_at_every_rate(scripted):
    game = scripted.play()
    scripted.frames(10, inputs={STICK: 0.08, LEFT + "thumbstick/x": 0.11, RIGHT + "thumbstick/x": 0.08})
    assert game["Player.velocity.length"] == 0
    for way, rate in zip((1, -1, 1, -1, 1), (72, 80, 90, 120, 144), strict=True):
        scripted.frames(rate // 3, rate=rate, inputs={STICK: way})
        first, last = (game.frames[index]["Player.position"][2] for index in (-6, -1))
        assert (last - first) * rate / 5 == pytest.approx(2.2 * way, rel=0.01)
