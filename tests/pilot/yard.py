"""Plays The Yard on each device, and writes what it did as a playtest. Its argument is the game's binary."""

import sys
import tempfile
from pathlib import Path

from fingers import Fingers
from players import TICK, Hands, Mouse, Pad, toml

BOLTS = [f"Bolt {number}" for number in range(1, 5)]
BALLS = [f"Ball {number}" for number in (3, 2, 4, 1, 5)]
WHEEL, RELEASE, THROTTLE = "Valve wheel", "Hoist/Lever", "Throttle"
OBJECTIVES = ["Unbolt", "Switch on", "Cave in", "Set the points", "Ride", "Hit the target", "Fly", "Light the beacon"]
PROBES = {
    "position head gaze origin forward flying grounded right_joints": ["Player"],
    "handle held": ["Power", *BALLS],
    "handle held pivot axis normalized": [WHEEL, RELEASE, THROTTLE, "Points", "Last switch"],
    "handle held pivot axis position fitted": ["Wrench"],
    "handle pivot free": BOLTS,
    "position velocity": ["Face"],
    "position finished": ["Rail cart"],
    "value": ["Deck", "Gate"],
    "done": [*OBJECTIVES, "Finish"],
}
# Seconds by which an objective may come later than it did here.
MARGIN = 1
UP, DOWN, RIGHT = (0, 1), (0, -1), (1, 0)


def play(player):
    """Yields after each objective."""
    player.walk(-4.9, 8.7)
    player.take("Wrench")
    player.walk(-3.6, 8.3)
    player.walk(-3.4, 8.95)
    for bolt in BOLTS:
        player.unbolt(bolt)
    yield
    player.let_go()
    player.tick(10)
    player.touch("Power")
    yield
    for place in ((0, 8), (0, 13), (-2.4, 22), (-2.4, 23.3)):
        player.walk(*place)
    player.work(WHEEL, RIGHT)
    player.walk(-1.6, 23.55)
    player.until(lambda: player["Deck.value"] == 1)
    player.work(RELEASE, DOWN)
    yield
    for place in ((-1.2, 23), (2, 22.5), (2, 36), (1.1, 37), (1.1, 40), (-2.4, 46), (-2.4, 47.5)):
        player.walk(*place)
    player.work("Points", DOWN)
    yield
    for place in ((0, 48), (0, 52.5)):
        player.walk(*place)
    player.work(THROTTLE, UP)
    yield
    player.until(lambda: player["Rail cart.finished"])
    assert player.distance(*player["Rail cart.position"][::2]) < 1.5, "it fell off the cart"
    for place in ((40, 203.5), (37, 204), (35, 218), (35, 221.4)):
        player.walk(*place)
    for ball in BALLS:
        player.take(ball)
        player.throw(lambda: abs(player["Face.position"][0] + 0.55 * player["Face.velocity"][0] - 34.9) < 0.1)
        player.tick(8)
        if player["Hit the target.done"]:
            break
    yield
    player.fly(-60, 32, 328.5)
    player.until(lambda: player["Player.grounded"])
    yield
    player.walk(-59.9, 331.1)
    player.work("Last switch", DOWN)
    yield


def record(game, device):
    level = 'level = "data/levels/yard.rgs"\n'
    watch = [f"{node}.{what}" for whats, nodes in PROBES.items() for what in whats.split() for node in nodes]
    # Naming a pose from the start is what makes the player a tracked one.
    first = [toml({"at": 0, "right_hand": Hands.REST, **device.OPEN})] if issubclass(device, Hands) else []
    with tempfile.NamedTemporaryFile("w", suffix=".toml") as file:
        print(f"{level}seconds = 1200\nevery = {TICK}\nwatch = {toml(watch)}\ninput = [{''.join(first)}]", file=file)
        file.flush()
        player, expectations = device(game, file.name), []
    for objective, _ in zip(OBJECTIVES, play(player), strict=True):
        player.until(lambda objective=objective: player[f"{objective}.done"])
        expectations.append({"at": player["t"] + MARGIN, "probe": f"{objective}.done", "is": True})
    player.until(lambda: player["Finish.done"])
    player.tick(round(MARGIN / TICK))
    player.leave()
    expectations.append({"at": player["t"], "probe": "Finish.done", "is": True})
    lines = ["expect = [", *(f"  {toml(entry)}," for entry in expectations), "]", "input = ["]
    lines += [*(f"  {entry}," for entry in first + player.inputs), "]\n"]
    return f"# Written by `make routes`.\n{level}seconds = {toml(player['t'])}\n" + "\n".join(lines)


if __name__ == "__main__":
    for device in (Mouse, Pad, Hands, Fingers):
        playtest = Path(__file__).parents[1] / f"playtests/yard_by_{device.__name__.lower()}.toml"
        playtest.write_text(record(sys.argv[1], device))
