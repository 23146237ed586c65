"""A virtual pad through Wine's XInput, for `make test-windows`. gilrs's back end needs more than Wine 8 has."""

import pads  # noqa: F401  Its test bed must be there before Wine starts.
import pytest
from pad_models import XBOX, Y
from test_pad import hold_until


@pytest.mark.parametrize("is_late", [False, True])
def test_an_xbox_pad_works_in_a_headset_whose_window_lacks_the_focus(display, scripted, connect, is_late):
    # Only Wine's driver opens the pad.
    scripted.variables["LD_PRELOAD"] = ""
    pad = None if is_late else connect(XBOX)
    game = scripted.play()
    pad = pad or connect(XBOX)
    display.xdotool("windowminimize", "--sync", display.window("^Fulcrum$"))
    scripted.frames(5)
    hold_until(game, pad, Y, -1, "Player.position", lambda feet: feet[2] > 0.3)
    pad.disconnect()
    assert "disconnected" in game.shows("Paused")["note"]
