"""Players who can also use tools, and fit parts. All that they work on faces -Z."""

import math

import players
from players import add

BACK = [0, 0, -1]


class Gazing:
    """For a mouse or a pad."""

    def wind(self, name, sense, is_done):
        """Turns what is held. A sense of 1 is clockwise."""
        x, y, _ = add(self[f"{name}.handle"], self[f"{name}.pivot"], -1)
        self.until(is_done, lambda: self.push(*[sense * part / math.hypot(x, y) for part in (y, x)]), seconds=20)
        self.push(0, 0)

    def spin(self, name, sense, is_done):
        self.until(is_done, lambda: self.push(sense * 0.8, 0), seconds=15)
        self.push(0, 0)
        self.tick(3)

    def bring(self, body, point):
        self.look(add(self["Player.head"], [0, -0.15, 1]), within=6)
        self.look(point, within=1)
        self.until(lambda: math.dist(self[f"{body}.position"], point) < 0.03, seconds=3)

    def fit(self, tool, point, hub):
        self.look(hub, within=2)
        self.look(point, within=1)
        self.until(lambda: self[f"{tool}.fitted"], seconds=3)
        self.tick(3)

    def withdraw(self, tool):
        self.tap("throw")
        assert not self[f"{tool}.fitted"]

    def draw_back(self):
        self.tick(3)

    def pull_trigger(self):
        self.tap("use")


class Mouse(Gazing, players.Mouse):
    def press(self, action, is_down):
        if action == "use":
            self.hold("mouse", right=is_down)
        else:
            super().press(action, is_down)


class Pad(Gazing, players.Pad):
    BUTTONS = {**players.Pad.BUTTONS, "use": "west"}


class Hands(players.Hands):
    def wind(self, name, sense, is_done):
        self.until(is_done, lambda: self.swing(name, sense * 15), seconds=20)

    def twist(self, degrees, ticks):
        self.pose("right_hand_rotation", [0, 0, degrees], ticks)
        self.tick(ticks)

    def spin(self, name, sense, is_done):
        """A wrist goes 80° each way, so it takes a new grip for each stroke."""
        while not is_done():
            if sense * self.poses["right_hand_rotation"][2] >= 80:
                self.grip(False)
                self.twist(-sense * 80, 2)
                self.grip(True)
                self.tick()
            self.twist(self.poses["right_hand_rotation"][2] + sense * 40, 1)

    def carry(self, body, point, ticks):
        self.reach(add(self.hand(), add(point, self[f"{body}.position"], -1)), ticks)

    def bring(self, body, point):
        self.face(point)
        for gap, ticks in ((0.18, 4), (0.18, 2), (0, 3)):
            self.carry(body, add(point, BACK, gap), ticks)
        self.tick()

    def fit(self, tool, point, _):
        self.face(point)
        for gap, ticks in ((0.15, 3), (0.15, 2), (0.01, 3)):
            self.carry(tool, add(point, BACK, gap), ticks)
        self.until(lambda: self[f"{tool}.fitted"], seconds=1)

    def withdraw(self, tool):
        self.draw_back()
        assert not self[f"{tool}.fitted"]
        self.tick(2)

    def draw_back(self):
        self.reach(add(self.hand(), BACK, 0.2), 3)

    def pull_trigger(self):
        for is_pulled in (True, False):
            self.trigger(is_pulled)
            self.tick(2)

    def walk(self, x, z):
        self.pose("right_hand", [-0.25, 1.15, 0.2], 4)
        super().walk(x, z)
