"""What each eye is sent, pixel by pixel, in the scripted runtime."""

import math

import pytest
from scripted import DEPTH_16, DEPTH_24_8, DEPTH_32, OPENGL, SRGB, tracked

pytestmark = pytest.mark.painted
MARKER, MARKER_RADIUS = (0.5, 2.1, -2.0), 0.05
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


def test_a_runtime_that_takes_no_depth_is_sent_none(scripted):
    scripted.cue(extensions=[OPENGL])
    scripted.play()
    assert [eye["clip"] for eye in scripted.frames()] == [None, None]
