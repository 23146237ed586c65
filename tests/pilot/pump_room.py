"""Does the job in the Pump Room, rightly and wrongly, and writes each as a playtest. Its argument is the game."""

import sys
import tempfile
from pathlib import Path

from fitters import Hands, Mouse, Pad
from players import TICK, toml

NUMBERS = range(1, 7)
STAR = (1, 4, 2, 5, 3, 6)
CONTROLS = ["Isolator", "Suction valve", "Discharge valve", "Drain valve"]
TOOLS = ["Wrench", "Torque wrench"]
THINGS = ["Padlock", "Second plug", "Worn gasket", "Worn impeller", "New gasket", "New impeller"]
PLACES = ["Hasp", "Padlock hook", "Drain port", "Cover stand", "Shaft", "Gasket seat", "Cover place", "Cover"]
PROBES = {
    "position head gaze origin forward": ["Player"],
    "handle held": ["Start", "Stop", "Cover place"],
    "handle held pivot axis normalized": CONTROLS,
    "handle held pivot axis position fitted setting": TOOLS,
    "handle held position": [*THINGS, *(f"Bolt {it}/Fastener" for it in NUMBERS)],
    "position free seated torque": [f"Bolt {it}" for it in NUMBERS],
    "position": [*PLACES, *(f"{it} hook" for it in TOOLS), *(f"Rack {it}" for it in NUMBERS)],
    "value": ["Pressure"],
    "over": ["Job"],
}
# Where the player stands. The way between them is along the aisle.
AISLE = 0.1
CABINET, HOOK, BOARD, SPARES = (3.1, 2.1), (2.2, 2.5), (-2.6, 2.5), (-3.1, 2.5)
PUMP, STAND = (0.35, 0.55), (0.85, 0.55)
SUCTION, DISCHARGE, DRAIN, SCRAP = (1.6, 0.6), (-1.5, 0.6), (-0.5, 0.6), (-3.4, 0.4)

# Each wrong way, the mistake that it makes, and the score that the manual's rule gives for it.
# The job has 20 steps of 5 points. The grave one comes after 5 of them.
WRONG_WAYS = {
    "isolating_under_load": ("Isolated under load", 90),
    "draining_with_no_hose": ("Spill", 85),
    "leaving_the_padlock_off": ("No lockout", 70),
    "opening_under_pressure": ("Opened under pressure", 25),
    "going_round_the_circle": ("Out of order", 90),
    "forcing_past_the_click": ("Overtightened", 85),
}


class Job:
    def __init__(self, player, way):
        self.player, self.way = player, way

    def go(self, x, z):
        here = self.player["Player.position"][::2]
        if (here[1] > 1) != (z > 1) or (z > 1 and here[0] * x < 0):
            for side, back in (here, (x, z)):
                if back > 1:
                    self.player.walk(2.9 if side > 0 else -2.9, AISLE)
        if self.player.distance(x, z) > 0.25:
            self.player.walk(x, z)

    def turn(self, place, name, goal):
        self.go(*place)
        self.player.take(name)
        self.player.wind(name, 2 * goal - 1, lambda: self.player[f"{name}.normalized"] == goal)
        self.player.let_go()

    def fetch(self, place, name):
        self.go(*place)
        self.player.take(name)
        self.player.draw_back()

    def put(self, place, body, seat):
        self.go(*place)
        self.player.until(lambda: self.player[f"{body.replace('Cover', 'Cover place')}.held"], seconds=0)
        self.player.bring(body, self.player[f"{seat}.position"])
        self.player.let_go()

    def lock_out(self):
        self.fetch(HOOK, "Padlock")
        self.put(CABINET, "Padlock", "Hasp")

    def connect_hose(self):
        self.fetch(DISCHARGE, "Second plug")
        self.put(DRAIN, "Second plug", "Drain port")

    def pull(self, tool, number, sense, is_done):
        bolt = f"Bolt {number}"
        self.player.fit(tool, self.player[f"{bolt}/Fastener.handle"], self.player["Cover place.position"])
        self.player.wind(tool, sense, lambda: is_done(self.player[f"{bolt}.torque"]))
        self.player.withdraw(tool)

    def isolate(self):
        self.go(*CABINET)
        if self.way != "isolating_under_load":
            self.player.touch("Stop")
        self.turn(CABINET, "Isolator", 1)
        if self.way != "leaving_the_padlock_off":
            self.lock_out()
        self.player.touch("Start")
        self.turn(DISCHARGE, "Discharge valve", 1)
        self.turn(SUCTION, "Suction valve", 1)

    def drain(self):
        if self.way != "draining_with_no_hose":
            self.connect_hose()
        self.turn(DRAIN, "Drain valve", 1)
        self.player.until(lambda: self.player["Pressure.value"] == 0)
        if self.way == "draining_with_no_hose":
            self.connect_hose()

    def loosen(self):
        self.fetch(BOARD, "Wrench")
        self.go(*PUMP)
        for number in STAR:
            self.pull("Wrench", number, -1, lambda torque: torque < 1)
            if self.player["Job.over"]:
                return
        self.put(BOARD, "Wrench", "Wrench hook")

    def open(self):
        self.go(*PUMP)
        for number in NUMBERS:
            bolt = f"Bolt {number}/Fastener"
            self.player.take(bolt)
            self.player.spin(bolt, -1, lambda number=number: self.player[f"Bolt {number}.free"])
            self.player.draw_back()
            self.put(PUMP, bolt, f"Rack {number}")
        self.fetch(PUMP, "Cover place")
        self.put(STAND, "Cover", "Cover stand")

    def change_parts(self):
        for part in ("gasket", "impeller"):
            self.fetch(PUMP, f"Worn {part}")
            self.go(*SCRAP)
            self.player.let_go()
        for part, seat in (("impeller", "Shaft"), ("gasket", "Gasket seat")):
            self.fetch(SPARES, f"New {part}")
            self.put(PUMP, f"New {part}", seat)

    def close(self):
        self.fetch(STAND, "Cover place")
        self.put(PUMP, "Cover", "Cover place")
        for number in NUMBERS:
            hole, bolt = f"Bolt {number}", f"Bolt {number}/Fastener"
            self.fetch(PUMP, bolt)
            self.player.bring(bolt, self.player[f"{hole}.position"])
            self.player.until(lambda hole=hole: not self.player[f"{hole}.free"], seconds=2)
            self.player.spin(bolt, 1, lambda hole=hole: self.player[f"{hole}.seated"])
            self.player.let_go()

    def tighten(self):
        self.fetch(BOARD, "Torque wrench")
        self.go(*PUMP)
        for torque in (36, 72, 120):
            self.player.pull_trigger()
            assert self.player["Torque wrench.setting"] == torque
            for number in NUMBERS if (self.way, torque) == ("going_round_the_circle", 36) else STAR:
                goal = 135 if (self.way, torque, number) == ("forcing_past_the_click", 120, 6) else torque - 0.5
                self.pull("Torque wrench", number, 1, lambda reached, goal=goal: reached > goal)
        self.put(BOARD, "Torque wrench", "Torque wrench hook")

    def restore(self):
        self.turn(DRAIN, "Drain valve", 0)
        self.fetch(CABINET, "Padlock")
        self.put(HOOK, "Padlock", "Padlock hook")
        self.turn(SUCTION, "Suction valve", 0)
        self.turn(CABINET, "Isolator", 0)
        self.player.touch("Start")
        self.turn(DISCHARGE, "Discharge valve", 0)

    def do(self):
        self.isolate()
        if self.way == "opening_under_pressure":
            return self.loosen()
        self.drain()
        self.loosen()
        if self.way == "leaving_the_padlock_off":
            self.lock_out()
        for part in (self.open, self.change_parts, self.close, self.tighten, self.restore):
            part()


def record(game, device, way):
    level = 'level = "data/levels/pump_room.rgs"\n'
    watch = [f"{node}.{what}" for whats, nodes in PROBES.items() for what in whats.split() for node in nodes]
    # Naming a pose from the start is what makes the player a tracked one.
    first = [toml({"at": 0, "right_hand": Hands.REST, **Hands.OPEN})] if device is Hands else []
    with tempfile.NamedTemporaryFile("w", suffix=".toml") as file:
        print(f"{level}seconds = 1800\nevery = {TICK}\nwatch = {toml(watch)}\ninput = [{''.join(first)}]", file=file)
        file.flush()
        player = device(game, file.name)
    Job(player, way).do()
    player.until(lambda: player["Job.over"], seconds=10)
    player.tick(40)
    player.leave()
    mistake, score = WRONG_WAYS.get(way, (None, 100))
    end = player["t"]
    expectations = [
        {"at": end, "probe": "Job.score", "near": score, "within": 0.01},
        {"at": end, "probe": "Job.passed", "is": score >= 80},
        {"at": end, "probe": "Job.mistakes", "near": int(bool(mistake)), "within": 0},
        {"at": end, "probe": f"{mistake}.count", "near": 1, "within": 0} if mistake else None,
        {"at": end, "probe": "Finish.done", "is": way != "opening_under_pressure"},
    ]
    if not mistake:
        expectations += [{"at": end, "probe": f"Bolt {it}.torque", "near": 120, "within": 1} for it in NUMBERS]
    lines = ["expect = [", *(f"  {toml(entry)}," for entry in expectations if entry), "]", "input = ["]
    lines += [*(f"  {entry}," for entry in first + player.inputs), "]\n"]
    return f"# Written by `make routes`.\n{level}seconds = {toml(end)}\n" + "\n".join(lines)


if __name__ == "__main__":
    runs = {f"pump_room_by_{device.__name__.lower()}": (device, None) for device in (Mouse, Pad, Hands)}
    runs |= {f"wrong_ways/{way}": (Mouse, way) for way in WRONG_WAYS}
    for name, run in runs.items():
        if sys.argv[2:] == [] or any(word in name for word in sys.argv[2:]):
            playtest = Path(__file__).parents[1] / f"playtests/{name}.toml"
            playtest.parent.mkdir(exist_ok=True)
            playtest.write_text(record(sys.argv[1], *run))
