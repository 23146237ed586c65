"""Players who work a level through `fulcrum playtest --steer`, by input alone."""

import json
import math
import subprocess

TICK = 0.1


def add(a, b, times=1):
    return [x + y * times for x, y in zip(a, b, strict=True)]


def turned(vector, axis, degrees):
    """By the right-hand rule."""
    (x, y, z), (i, j, k) = vector, axis
    sin, cos = math.sin(math.radians(degrees)), math.cos(math.radians(degrees))
    across = [j * z - k * y, k * x - i * z, i * y - j * x]
    return add(add([part * cos for part in vector], across, sin), axis, (i * x + j * y + k * z) * (1 - cos))


def bearing(vector):
    """Degrees to the left of +Z, and above the horizon."""
    x, y, z = vector
    return math.degrees(math.atan2(x, z)), math.degrees(math.atan2(y, math.hypot(x, z)))


def toml(value):
    if isinstance(value, dict):
        return "{ " + ", ".join(f"{key} = {toml(item)}" for key, item in value.items()) + " }"
    if isinstance(value, list):
        return "[" + ", ".join(map(toml, value)) + "]"
    return json.dumps(value if isinstance(value, bool | str) else round(value, 3) + 0)


class Player:
    def __init__(self, game, playtest):
        command = [game, "playtest", "--steer", playtest]
        self.process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)
        self.now = json.loads(self.process.stdout.readline())
        self.inputs, self.waiting, self.held = [], [], {}
        self.tick()

    def __getitem__(self, probe):
        return self.now[probe]

    def give(self, later=0, **keys):
        self.waiting.append(toml({"at": self["t"] + later, **keys}))

    def hold(self, device, **controls):
        changed = {key: value for key, value in controls.items() if self.held.get((device, key)) != toml(value)}
        self.held |= {(device, key): toml(value) for key, value in changed.items()}
        if changed:
            self.give(**({device: changed} if device else changed))

    def tick(self, count=1):
        for _ in range(count):
            print(f"input = [{', '.join(self.waiting)}]", file=self.process.stdin, flush=True)
            self.inputs, self.waiting = self.inputs + self.waiting, []
            self.now = json.loads(self.process.stdout.readline())

    def until(self, is_done, act=lambda: None, seconds=60):
        deadline = self["t"] + seconds
        while not is_done():
            assert self["t"] < deadline, f"it is stuck: {self.now}"
            act()
            self.tick()

    def distance(self, x, z):
        return math.dist(self["Player.position"][::2], (x, z))

    def leave(self):
        self.process.stdin.close()
        self.process.wait()


class Gazer(Player):
    """Aims with the crosshair. A device gives it `turn`, `push`, `go` and `press`."""

    def aim_error(self, point):
        (left, up), (now_left, now_up) = bearing(add(point, self["Player.head"], -1)), bearing(self["Player.gaze"])
        return (now_left - left + 180) % 360 - 180, up - now_up

    def look(self, point, within=0.7):
        self.until(lambda: math.hypot(*self.aim_error(point)) < within, lambda: self.turn(*self.aim_error(point)))
        self.turn(0, 0)

    def walk(self, x, z):
        self.look([x, self["Player.head"][1] - 0.1 * self.distance(x, z), z], within=3)
        self.go(True)
        self.until(lambda: self.distance(x, z) < 0.2, lambda: self.turn(self.correction(x, z), 0))
        self.go(False)
        self.turn(0, 0)
        self.tick(2)

    def correction(self, x, z):
        error = self.aim_error([x, 0, z])[0]
        return error if abs(error) > 2 else 0

    def take(self, name):
        self.look(self[f"{name}.handle"])
        self.press("grab", True)
        self.until(lambda: self[f"{name}.held"], seconds=1)

    def let_go(self):
        self.push(0, 0)
        self.press("grab", False)
        self.tick(2)

    def touch(self, name):
        self.take(name)
        self.let_go()

    def work(self, name, way):
        self.take(name)
        self.until(lambda: self[f"{name}.normalized"] == 1, lambda: self.push(*way), seconds=15)
        self.let_go()

    def unbolt(self, bolt):
        self.look(self[f"{bolt}.handle"])
        self.until(lambda: self["Wrench.fitted"], seconds=3)
        self.tick(2)
        x, y, _ = add(self["Wrench.handle"], self["Wrench.pivot"], -1)
        anticlockwise = [part / -math.hypot(x, y) for part in (y, x)]
        self.until(lambda: self[f"{bolt}.free"], lambda: self.push(*anticlockwise), seconds=15)
        self.push(0, 0)
        self.tick(4)
        self.look(add(self[f"{bolt}.pivot"], [0, -0.6, -0.3]), within=3)

    def throw(self, is_time):
        self.look(add(self["Player.head"], [0, 0.22, 1]))
        self.press("throw", True)
        self.tick(4)
        self.until(is_time)
        self.press("throw", False)
        self.tick()
        self.let_go()

    def tap(self, action):
        for is_down in (True, False):
            self.press(action, is_down)
            self.tick(2)

    def fly(self, x, y, z):
        self.tap("fly")
        self.press("up", True)
        self.until(lambda: self["Player.position"][1] > y + 0.5)
        self.press("up", False)
        self.look([x, y, z])
        self.go(True)
        for gap, boosts in ((45, True), (1.5, False)):
            self.press("sprint", boosts)
            self.until(lambda gap=gap: self.distance(x, z) < gap, lambda: self.turn(self.correction(x, z), 0))
        self.go(False)
        self.turn(0, 0)
        self.press("jump", True)
        self.tick(8)
        self.press("jump", False)
        self.tap("fly")


class Mouse(Gazer):
    KEYS = {"throw": "g", "fly": "f", "up": "e", "sprint": "left_shift", "jump": "space"}

    def turn(self, right, up):
        # A count is a tenth of a degree.
        self.hold("mouse", motion=[round(max(-20, min(20, degrees)) * 10 / TICK) for degrees in (right, -up)])

    def push(self, right, up):
        self.turn(right * 5, up * 5)

    def go(self, is_on):
        self.hold("keys", w=is_on)

    def press(self, action, is_down):
        self.hold(*(["mouse"] if action == "grab" else ["keys"]), **{self.KEYS.get(action, "left"): is_down})


class Pad(Gazer):
    BUTTONS = {
        "grab": "right_trigger",
        "throw": "east",
        "fly": "north",
        "up": "right_bumper",
        "sprint": "left_thumb",
        "jump": "south",
    }

    def turn(self, right, up):
        # It looks at 160 degrees a second times the square of the push, beyond a dead zone of 0.15.
        degrees = math.hypot(right, up)
        push = min(1, math.sqrt(degrees / TICK / 160))
        scale = max(push, 0.15 + push / 2) / degrees if degrees else 0
        self.push(right * scale, up * scale)

    def push(self, right, up):
        self.hold("pad", right_stick=[right, up])

    def go(self, is_on):
        self.hold("pad", left_stick=[0, int(is_on)])

    def press(self, action, is_down):
        self.hold("pad", **{self.BUTTONS[action]: is_down})


class Hands(Player):
    """Stands still in its room, and works everything with its right hand, within an arm's length."""

    REST = [-0.25, 1.0, 0.2]
    OPEN = {"right_grip": 0}

    def __init__(self, *arguments):
        self.poses = {"right_hand": self.REST, "right_hand_rotation": [0, 0, 0], "head_rotation": [0, 0, 0]}
        self.given_at = {}
        super().__init__(*arguments)

    def grip(self, is_closed):
        self.hold(None, right_grip=int(is_closed))

    def trigger(self, is_pulled):
        self.hold(None, right_trigger=int(is_pulled))

    def pose(self, key, value, ticks=1):
        if self.given_at.get(key) != round(self["t"], 3):
            self.give(**{key: self.poses[key]})
        self.give(ticks * TICK, **{key: value})
        self.poses[key], self.given_at[key] = value, round(self["t"] + ticks * TICK, 3)

    def in_room(self, vector):
        return turned(vector, [0, 1, 0], -bearing(self["Player.forward"])[0])

    def hand(self):
        offset = turned(self.poses["right_hand"], [0, 1, 0], bearing(self["Player.forward"])[0])
        return add(self["Player.origin"], offset)

    def reach(self, point, ticks=1):
        local = self.in_room(add(point, self["Player.origin"], -1))
        assert math.dist(local, [-0.2, 1.45, 0]) < 1.1, f"{local} is out of reach"
        self.pose("right_hand", local, ticks)
        self.tick(ticks)

    def face(self, point):
        left, up = bearing(self.in_room(add(point, self["Player.head"], -1)))
        self.pose("head_rotation", [-up, left, 0], 4)
        self.tick(4)

    def walk(self, x, z):
        def steer():
            left = bearing(add([x, 0, z], self["Player.position"], -1))[0] - bearing(self["Player.gaze"])[0]
            speed = 1 if self.distance(x, z) > 0.4 else 0.4
            way = -math.sin(math.radians(left)), math.cos(math.radians(left))
            self.hold(None, move=[round(part * speed, 1) for part in way])

        self.face([x, self["Player.head"][1] - 0.1 * self.distance(x, z), z])
        self.until(lambda: self.distance(x, z) < 0.1, steer)
        self.hold(None, move=[0, 0])
        self.tick(2)

    def take(self, name):
        self.face(self[f"{name}.handle"])
        self.reach(self[f"{name}.handle"], 5)
        self.grip(True)
        self.until(lambda: self[f"{name}.held"], seconds=1)

    def let_go(self):
        self.grip(False)
        self.tick()
        self.pose("right_hand", self.REST, 4)
        self.pose("right_hand_rotation", [0, 0, 0], 4)
        self.tick(4)

    touch = Gazer.touch

    def swing(self, name, degrees):
        pivot = self[f"{name}.pivot"]
        self.reach(add(pivot, turned(add(self.hand(), pivot, -1), self[f"{name}.axis"], degrees)))

    def work(self, name, _):
        self.take(name)
        self.until(lambda: self[f"{name}.normalized"] == 1, lambda: self.swing(name, 15), seconds=15)
        self.let_go()

    def unbolt(self, bolt):
        self.reach(add(self.hand(), [0, 0, -0.15]), 4)
        self.face(self[f"{bolt}.handle"])
        for gap in (0.15, 0.15, 0.01):
            jaw = add(self[f"{bolt}.handle"], [0, 0, -gap])
            self.reach(add(self.hand(), add(jaw, self["Wrench.position"], -1)), 4)
        self.until(lambda: self["Wrench.fitted"], seconds=1)
        self.until(lambda: self[f"{bolt}.free"], lambda: self.swing("Wrench", -24), seconds=15)

    def throw(self, is_time):
        self.reach(add(self["Player.origin"], [-0.2, 1.35, -0.3]), 5)
        self.face(add(self["Player.head"], [0, 0, 1]))
        self.until(is_time)
        self.pose("right_hand", add(self.poses["right_hand"], [0, 0.42, 1.1]), 1.4)
        self.give(TICK, **self.OPEN)
        self.tick(2)
        self.let_go()

    def fly(self, x, y, z):
        self.face(add(self["Player.head"], self["Player.forward"]))
        self.pose("right_hand", [0, 1.7, -0.12], 5)
        self.tick(5)
        self.grip(True)
        self.until(lambda: self["Player.flying"], seconds=1)
        mark = [-0.2, 1.3, 0.3]
        self.pose("right_hand", mark, 5)
        self.face([x, y, z])
        self.tick()
        self.trigger(True)
        self.tick()
        for goal in (add(self["Player.position"], [0, 14, 0]), [x, y + 4, z - 12], [x, y + 1, z]):

            def steer(goal=goal):
                gap = self.in_room(add(goal, self["Player.position"], -1))
                # It flies at 30 m/s for each metre that the hand is from its mark.
                self.pose("right_hand", add(mark, gap, min(1.5, 10 / math.hypot(*gap)) / 30), 3)
                self.tick(2)

            self.until(lambda goal=goal: math.dist(goal, self["Player.position"]) < 0.4, steer)
        self.pose("right_hand", mark, 2)
        self.tick(6)
        self.trigger(False)
        self.let_go()
