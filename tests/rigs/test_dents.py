"""What a dent looks like in the real window."""

from desktop import BINARIES, PROJECT, traced
from PIL import ImageChops


def test_one_of_two_instances_is_drawn_dented_and_the_other_whole(display, launch):
    level = PROJECT / "tests/fixtures/dents.rgs"
    game = launch(BINARIES / "fulcrum", level, *traced("Hit.deepest", "Spared.deepest", "Player.grounded"))
    window = display.window("^Fulcrum$")
    display.xdotool("windowactivate", "--sync", window)
    game.settle(8)
    before = display.screenshot("dents-before", window)
    display.xdotool("key", "space")
    game.until("Hit.deepest", lambda depth: depth > 0.1)
    game.until("Player.grounded", bool)
    game.settle(12)
    change = ImageChops.difference(before, display.screenshot("dents-after", window)).convert("L")

    def changed(left, right):
        area = change.crop((left * change.width, 0.3 * change.height, right * change.width, 0.7 * change.height))
        return sum(area.histogram()[12:])

    assert changed(0.2, 0.45) > 3000
    assert changed(0.55, 0.8) == 0 and game["Spared.deepest"] == 0
