"""What a dent looks like in the real window."""

import pytest
from desktop import BINARIES, PROJECT, traced
from PIL import ImageChops


@pytest.mark.painted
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


@pytest.mark.painted
def test_balls_that_are_dropped_on_a_sphere_dent_it(display, launch, tmp_path):
    ball = "sphere = 0.12, body = 'dynamic', mass = 12"
    places = ((0.1, -0.55), (-0.5, -0.15), (0.55, 0), (0, 0.1))
    spawns = [f"{{ name = 'ball {x}', {ball}, position = [{x}, 0.12, -9] }}" for x, _ in places]
    drops = [
        f"{{ at = {4 + index}, node = 'ball {x}', position = [{x}, 6, {z}] }}" for index, (x, z) in enumerate(places)
    ]
    gone = [f"{{ at = {5.6 + index}, node = 'ball {x}', delete = true }}" for index, (x, _) in enumerate(places)]
    (tmp_path / "sphere.toml").write_text(f"""
        level = 'data/templates/level.rgs'
        seconds = 60
        every = 0.2
        watch = ['sphere.deepest']
        spawn = [{{ name = 'sphere', sphere = 1, position = [0, 0.2, 0], scripts = ['deformer'] }}, {", ".join(spawns)}]
        change = [{", ".join(drops + gone)}]
        input = [{{ at = 0, mouse = {{ motion = [0, 220] }} }}, {{ at = 1, mouse = {{ motion = [0, 0] }} }}]
    """)
    game = launch(BINARIES / "fulcrum", "playtest", "--watch", "--trace", tmp_path / "sphere.toml")
    window = display.window("^Fulcrum$")
    assert game.until("t", lambda time: time > 2.2) < 4.9 and game["sphere.deepest"] == 0
    before = display.screenshot("sphere-before", window)
    game.until("t", lambda time: time > 10)
    change = ImageChops.difference(before, display.screenshot("sphere-after", window)).convert("L")
    assert game["sphere.deepest"] > 0.1 and sum(change.histogram()[12:]) > 3000
