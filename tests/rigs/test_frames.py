"""Merging changes nothing that is seen, and the overlay and the eyes' resolution follow the frames."""

import re
import tempfile

import pytest
from desktop import BINARIES
from PIL import ImageChops, ImageStat


def picture(display, launch, name, **variables):
    with tempfile.NamedTemporaryFile("w", suffix=".toml") as file:
        file.write('level = "data/levels/workshop.rgs"\nseconds = 600\nevery = 0.5')
        file.flush()
        game = launch(BINARIES / "fulcrum", "playtest", "--watch", "--trace", file.name, **variables)
        window = display.window("^Fulcrum$")
        display.xdotool("windowsize", window, 480, 270)
        # Signs are lettered one in each frame.
        game.until("t", lambda time: time > 8)
        seen = display.screenshot(name, window)
        game.stop()
        return seen


@pytest.mark.painted
def test_a_merged_level_looks_as_it_does_unmerged(display, launch):
    merged, plain = picture(display, launch, "merged"), picture(display, launch, "unmerged", FULCRUM_NO_MERGING="1")
    assert min(ImageStat.Stat(plain).stddev) > 20, "nothing is in view"
    assert max(ImageStat.Stat(ImageChops.difference(merged, plain)).mean) < 1


def test_the_overlay_counts_a_stereo_frame_and_the_eyes_shrink_when_frames_are_late(scripted, tmp_path):
    (tmp_path / "fulcrum").mkdir()
    (tmp_path / "fulcrum/settings.toml").write_text("game.frame_times = true\nvr.follows_load = true")
    scripted.cue(size=[400, 400], rate=72, missed=2)
    game = scripted.play("workshop")

    def widths():
        return [int(width) for message in game.messages for width in re.findall(r"(\d+) × \d+ pixels", message)]

    game.wait(lambda: widths() and min(widths()) < 0.6 * 450, "the eyes to shrink")
    assert 20 < int(re.search(r"(\d+) calls", game.messages[-1])[1]) <= 300
    assert widths() == sorted(widths(), reverse=True) and widths()[0] > 0.8 * 400
    assert scripted.reports("call").count("xrCreateSwapchain") == 4
