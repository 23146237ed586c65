"""A player with no controllers, who has only the curls of five fingers and the pose of a wrist."""

import math

from players import Hands, add, bearing, turned

# Metres a second of the teleport's arc, and gravity.
ARC_SPEED, GRAVITY = 8, 9.81
FOREFINGER_TIP = 10


def palm_up(left, up, side):
    """A playtest's three angles for a hand that has its palm up, and its fingers along a bearing."""
    sense = 1 if side == "right" else -1
    axes = [0, sense, 0], [-sense, 0, 0], [0, 0, 1]
    palm, thumb, fingers = (turned(turned(axis, [1, 0, 0], -up), [0, 1, 0], left) for axis in axes)
    angles = math.atan2(thumb[2], fingers[2]), -math.asin(palm[2]), math.atan2(palm[1], palm[0])
    return [math.degrees(angle) for angle in angles]


class Fingers(Hands):
    LEFT_REST = [0.25, 1.0, 0.2]
    OPEN = {"right_curl": [0.1] * 5}

    def __init__(self, *arguments):
        super().__init__(*arguments)
        self.poses |= {"left_hand": self.LEFT_REST, "left_hand_rotation": [0, 0, 0]}
        self.hold(None, left_curl=[0.1] * 5)

    def curl(self, *curls):
        self.hold(None, right_curl=list(curls))

    def grip(self, is_closed):
        self.curl(*[0.9 if is_closed else 0.1] * 5)

    def trigger(self, is_pulled):
        self.curl(0, 0.9, 0.9, 0.9, 0.9)
        if is_pulled:
            self.tick(3)
            self.curl(1, 0.9, 0.9, 0.9, 0.9)

    def hop(self, x, z, side):
        """Teleports towards a place, as if the ground were level."""
        feet = self["Player.position"]
        way = [part / self.distance(x, z) for part in add([x, feet[1], z], feet, -1)]
        goal = min(self.distance(x, z), 4.5)
        # A short arc begins low down, and behind the feet.
        length, height = max(goal - 0.2, 0.75), min(0.6 + goal / 3, 1.4)
        root = math.sqrt(ARC_SPEED**4 - GRAVITY * (GRAVITY * length**2 - 2 * height * ARC_SPEED**2))
        up = math.degrees(math.atan2(ARC_SPEED**2 - root, GRAVITY * length))
        place = add(add(feet, way, goal - length), [0, height, 0])
        self.pose(f"{side}_hand", self.in_room(add(place, self["Player.origin"], -1)), 2)
        self.pose(f"{side}_hand_rotation", palm_up(bearing(self.in_room(way))[0], up, side), 2)
        self.tick(5)
        self.give(**{f"{side}_curl": [0.55, 0.55, 0.1, 0.1, 0.1]})
        self.tick(2)
        self.pose(f"{side}_hand_rotation", [0, 0, 0])
        self.tick()
        self.give(**{f"{side}_curl": [0.1] * 5})

    def walk(self, x, z):
        side, rest = ("left", self.LEFT_REST) if self["Wrench.held"] else ("right", self.REST)
        self.face([x, self["Player.head"][1] - 0.1 * self.distance(x, z), z])
        self.until(lambda: self.distance(x, z) < 0.12, lambda: self.hop(x, z, side), seconds=20)
        self.pose(f"{side}_hand", rest, 2)
        self.tick(2)

    def touch(self, name):
        self.face(self[f"{name}.handle"])
        self.curl(0.9, 0, 1, 1, 1)
        self.tick(2)
        for gap in (0.1, 0):
            tip = self["Player.right_joints"][FOREFINGER_TIP]
            self.reach(add(self.hand(), add(add(self[f"{name}.handle"], [0, 0, -gap]), tip, -1)), 4)
        self.until(lambda: self[f"{name}.held"], seconds=1)
        self.let_go()
