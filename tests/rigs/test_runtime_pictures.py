"""What each eye is sent, pixel by pixel, in the scripted runtime."""

import itertools
import math

import pytest
from PIL import ImageChops, ImageStat
from scripted import DEPTH, DEPTH_16, DEPTH_24_8, DEPTH_32, MASK, OPENGL, SRGB, tracked

pytestmark = pytest.mark.painted
MARKER = (0.5, 2.1, -2.0)
HANDS_ALOFT = [tracked((-0.3, 0.4, -0.65))] * 2
WALL_BEHIND = 5.85
SQUARE = [[-math.pi / 4, math.pi / 4, math.pi / 4, -math.pi / 4]] * 2


def magenta_centre(picture):
    pixels = [divmod(index, picture.width) for index, (r, g, b) in enumerate(picture.getdata()) if min(r, b) > g + 50]
    assert pixels, "the marker is not in the picture"
    return tuple(sum(pixel[axis] + 0.5 for pixel in pixels) / len(pixels) for axis in (1, 0))


@pytest.mark.parametrize("depth", [DEPTH_32, DEPTH_24_8, DEPTH_16])
def test_picture_and_depth_follow_a_changing_field_of_view_with_no_new_swapchain(scripted, depth):
    scripted.cue(size=[320, 320], formats=[SRGB, depth])
    scripted.play()
    for number, fields in enumerate([scripted.world["fields_of_view"], [[-0.3, 0.6, 0.5, -1.1]] * 2, SQUARE]):
        scripted.cue(fields_of_view=fields)
        views = scripted.capture(f"scripted-marker-{number}")
        for (picture, metres), field, eye in zip(views, fields, (-0.0315, 0.0315), strict=True):
            left, right, up, down = map(math.tan, field)
            x, y, ahead = MARKER[0] - eye, MARKER[1] - 1.6, -MARKER[2]
            wanted = ((x / ahead - left) / (right - left) * 320, (up - y / ahead) / (up - down) * 320)
            assert math.dist(magenta_centre(picture), wanted) < 1
            # The floor, 1.6 m below the eyes, in the two bottom corners.
            for column in (8, 311):
                assert metres(column, 311) == pytest.approx(1.6 / -(down + (up - down) * 8.5 / 320), rel=0.015)
    assert scripted.reports("call").count("xrCreateSwapchain") == 4


@pytest.mark.parametrize("cue", [{"extensions": [OPENGL]}, {"refuses_depth": True}])
def test_a_runtime_that_takes_no_depth_is_sent_none(scripted, cue):
    scripted.cue(**cue)
    scripted.play()
    assert [eye["clip"] for eye in scripted.frames()] == [None, None]


def test_what_a_lens_hides_is_not_drawn_and_all_else_is_as_without_a_mask(scripted):
    size, fields = 200, scripted.world["fields_of_view"]
    scripted.cue(size=[size, size], extensions=[OPENGL, DEPTH, MASK], head=tracked((0, 1.6, 3), yaw=180))
    scripted.play("workshop")
    # Signs are lettered one in each frame.
    scripted.frames(30)
    whole = scripted.capture("scripted-unmasked")
    # The left eye loses all below x + y = -1, and the right all below y - x = -1.
    hidden = [[[[-9 * sense, 8], [8 * sense, -9], [-9 * sense, -9]]] for sense in (1, -1)]
    scripted.cue(hidden=hidden, events=["new_mask"])
    masked = scripted.capture("scripted-masked")
    for (before, depth), (after, metres), field, sense in zip(whole, masked, fields, (1, -1), strict=True):
        (left, right, up, down), is_same = map(math.tan, field), []
        for column, row in itertools.product([*range(0, size, 6), size - 1], repeat=2):
            x, y = left + (right - left) * (column + 0.5) / size, up - (up - down) * (row + 0.5) / size
            old, new = (picture.getpixel((column, row)) for picture in (before, after))
            assert max(old) > 0, "the eye's own view is masked"
            if sense * x + y < -1.03:
                assert new == (0, 0, 0) and metres(column, row) > 100
            elif sense * x + y > -0.9:
                is_same.append(
                    math.dist(new, old) < 4 and math.isclose(metres(column, row), depth(column, row), rel_tol=0.001)
                )
        # The body still settles by a fraction of a millimetre, which shows at a few edges.
        assert len(is_same) > 500 and sum(is_same) > 0.99 * len(is_same)


def test_a_shadows_edge_is_the_same_in_both_eyes_and_does_not_crawl(scripted):
    # Looking straight down from here, the eyes are 21 pixels apart, and a pixel is 3 mm of the floor.
    height, size = 0.24, 160
    scripted.cue(size=[size, size], fields_of_view=SQUARE)
    scripted.play("workshop")
    # The fingers that cast it take a moment to come to rest.
    scripted.frames(30, hands=HANDS_ALOFT)
    seen = []
    for pixels in (0, 7):
        scripted.frames(4, head=tracked((-0.45 + pixels * 0.003, height, -0.9), pitch=-90), hands=HANDS_ALOFT)
        for eye, (picture, _) in enumerate(scripted.capture(f"scripted-shadow-{pixels}")):
            left = 30 - pixels - 21 * eye
            seen.append(picture.crop((left, 0, left + 130, size)).convert("L"))
    darkest, brightest = seen[0].getextrema()
    assert brightest - darkest > 30, "no shadow is in view"
    assert [ImageChops.difference(seen[0], other).getextrema()[1] <= 4 for other in seen] == [True] * 4


def test_a_menu_hangs_before_a_wall_and_behind_a_hand_and_the_wall_still_darkens_the_view(scripted):
    scripted.cue(size=[200, 200], fields_of_view=SQUARE)
    scripted.play("workshop")
    scripted.frames(6, head=tracked((0, 1.6, WALL_BEHIND - 1), yaw=180))
    assert scripted.capture("scripted-wall")[0][1](100, 100) == pytest.approx(1, abs=0.1)
    scripted.pause()
    assert 0.6 < scripted.capture("scripted-menu-at-wall")[0][1](100, 100) < 0.95
    scripted.cue(hands=[tracked((0.0315, 1.63, WALL_BEHIND - 0.7), yaw=90)] * 2)
    picture, metres = scripted.capture("scripted-hand-before-menu")[0]
    assert metres(100, 100) == pytest.approx(0.3, abs=0.06) and min(picture.getpixel((100, 100))) > 60
    scripted.cue(head=tracked((0, 1.6, WALL_BEHIND + 0.5), yaw=180))
    assert scripted.capture("scripted-paused-in-wall")[0][0].convert("L").getextrema()[1] < 5

    # A recentre puts the head back over the body, which stopped 1 m from the wall, with its back to it.
    scripted.frames(events=["recentre"])
    scripted.cue(head=tracked((0, 1.6, WALL_BEHIND + 0.5)), hands=HANDS_ALOFT)
    assert scripted.capture("scripted-recentred")[0][1](100, 5) == pytest.approx(1, abs=0.1)


def test_the_shared_shadows_of_shipped_models_fall_where_the_engines_own_do(scripted):
    def floor_by_the_lever(name, **variables):
        scripted.variables |= variables
        scripted.cue(size=[160, 160], fields_of_view=SQUARE, head=tracked((0, 1.6, 0)))
        game = scripted.play("workshop")
        scripted.frames(4, head=tracked((0, 1.6, -2), pitch=-45))
        picture = scripted.capture(name)[0][0].convert("L").crop((54, 68, 70, 92))
        game.stop()
        return picture

    shared, own = floor_by_the_lever("scripted-shared"), floor_by_the_lever("scripted-own", FULCRUM_PLAIN_EYES="1")
    # With no shadow, they would differ by more than the picture varies.
    spread = ImageStat.Stat(own).stddev[0]
    assert spread > 15 and ImageStat.Stat(ImageChops.difference(shared, own)).mean[0] < spread / 4
