"""The real game against Monado, with the Khronos validation layer on."""

import math
import subprocess
import tempfile

import pump
import pytest
from desktop import BINARIES, PROJECT, SCREENSHOTS, traced
from monado import DISPLAY_TANGENTS, EYE_OFFSETS, Monado, pose, yaw

VALIDATED = "XR_ENABLE_API_LAYERS=XR_APILAYER_LUNARG_core_validation"
PROBES = (
    "Player.position",
    "Player.head",
    "Player.origin",
    "Player.forward",
    "Player.flying",
    "Player/Right hand.visible",
    "Player.velocity.length",
)
MARKER_LEVEL = PROJECT / "tests/fixtures/marker.rgs"
MARKER = (0.5, 2.1, -2.0)


@pytest.fixture
def runtime():
    with Monado() as runtime:
        yield runtime
        said = [line for program in runtime.programs for line in program.log if "VALID_" in line]
        assert [line for line in said if "VALID_DEBUG" not in line] == []


def await_focus(game):
    """The room is centred then, and the hands are shown."""
    game.until("Player/Right hand.visible", bool)
    assert game["Player.head"][1] == pytest.approx(1.6, abs=0.01)


def play(runtime, *arguments, variables=()):
    # A new folder, and one that the runtime's root can see.
    config = f"XDG_CONFIG_HOME={tempfile.mkdtemp(dir=SCREENSHOTS.parent, prefix='vr-config-')}"
    # The layer does not flush what it prints.
    command = ("stdbuf", "-oL", BINARIES / "fulcrum", "--vr", *traced(*PROBES), *arguments)
    game = runtime.launch(VALIDATED, config, *variables, *command)
    game.wait(lambda: any("Validation Layer is initialized" in line for line in game.log), "the layer")
    await_focus(game)
    return game


def uncover_compositor(runtime):
    window = runtime.display.window("^Fulcrum$")
    runtime.display.xdotool("windowmove", window, 1000, 0)
    return window, runtime.display.window("Monado")


def reach(runtime, game, point):
    """Puts the right hand at a point of the level, which is in Fyrox's axes."""
    x, y, z = (to - origin for to, origin in zip(point, game["Player.origin"], strict=True))
    runtime.right.position = (-x, y, -z)
    runtime.send()
    game.settle(3)


def on_arc(degrees):
    return (0, 0.97 + 0.35 * math.cos(math.radians(degrees)), 3 - 0.35 * math.sin(math.radians(degrees)))


def test_a_controller_opens_the_door_and_moves_nothing_while_it_is_lost(runtime):
    probes = traced("Lever.held", "Lever.value", "Door.value")
    game = play(runtime, "workshop", *probes, variables=["OXR_DEBUG_ENTRYPOINTS=1"])
    _, compositor = uncover_compositor(runtime)
    # Input arrives only in the focused state.
    runtime.left.stick = (0, 1)
    runtime.send()
    game.until("Player.position", lambda feet: feet[2] > 1.7)
    runtime.left.stick = (0, 0)
    runtime.send()
    game.until("Player.velocity.length", lambda speed: speed == 0)

    reach(runtime, game, on_arc(-45))
    runtime.right.squeeze = 1
    reach(runtime, game, on_arc(-45))
    reach(runtime, game, on_arc(-15))
    assert game["Lever.held"] and game["Lever.value"] == pytest.approx(-15, abs=0.1)
    runtime.display.screenshot("vr-holding", compositor)

    runtime.right.tracked = False
    reach(runtime, game, on_arc(-15))
    reach(runtime, game, on_arc(5))
    runtime.right.tracked = True
    reach(runtime, game, on_arc(5))
    assert game["Lever.held"] and game["Lever.value"] == pytest.approx(-15, abs=0.1)

    assert not any("xrApplyHapticFeedback" in line for line in game.log)
    reach(runtime, game, on_arc(70))
    game.until("Door.value", lambda value: value == 1)
    game.settle()
    assert any("xrApplyHapticFeedback" in line for line in game.log)
    runtime.display.screenshot("vr-door-open")


def test_tracked_fingers_work_a_lever_and_a_controller_can_be_taken_up_again(runtime):
    game = play(runtime, "workshop", *traced("Lever.held", "Lever.value", "Player.right_joints", "Player.right_hand"))
    _, compositor = uncover_compositor(runtime)
    runtime.left.stick = (0, 1)
    runtime.send()
    game.until("Player.position", lambda feet: feet[2] > 1.7)
    runtime.left.stick = (0, 0)
    runtime.right.tracked, runtime.right.curls = False, (0,) * 5
    runtime.send()
    game.until("Player.velocity.length", lambda speed: speed == 0)

    # Monado puts its hand a little way from the pose that it is sent.
    reach(runtime, game, (0, 1.5, 2.4))
    offset = [sent - drawn for sent, drawn in zip((0, 1.5, 2.4), game["Player.right_hand"], strict=True)]

    def put(degrees, curls):
        runtime.right.curls = curls
        reach(runtime, game, [at + by for at, by in zip(on_arc(degrees), offset, strict=True)])

    # Only the runtime's own joints could have the little finger alone curled.
    put(-45, (1, 0, 0, 0, 0))
    joints = game["Player.right_joints"]
    assert math.dist(joints[1], joints[25]) < 0.07 and math.dist(joints[1], joints[20]) > 0.15
    assert not game["Lever.held"]

    for degrees in (-45, -15):
        put(degrees, (1,) * 5)
    assert game["Lever.held"] and game["Lever.value"] == pytest.approx(-15, abs=1)
    runtime.display.screenshot("vr-fingers", compositor)
    put(-15, (0,) * 5)
    assert not game["Lever.held"]

    runtime.right.tracked = True
    for runtime.right.squeeze in (0, 1):
        reach(runtime, game, on_arc(-15))
    reach(runtime, game, on_arc(10))
    assert game["Lever.held"] and game["Lever.value"] == pytest.approx(10, abs=1)


def test_a_hand_finishes_a_level_made_from_an_imported_machine(runtime):
    game = play(runtime, pump.LEVEL, *pump.PROBES)
    _, compositor = uncover_compositor(runtime)
    runtime.left.stick = (0, 1)
    runtime.send()
    game.until("Player.position", lambda feet: feet[2] > pump.STAND)
    runtime.left.stick = (0, 0)
    runtime.send()
    game.until("Player.velocity.length", lambda speed: speed == 0)

    def take(part):
        for runtime.right.squeeze in (0, 1):
            reach(runtime, game, game[f"{part}.handle"])
        assert game[f"{part}.held"]

    take("Wheel")
    pivot = game["Wheel.pivot"]
    x, y, z = (handle - at for handle, at in zip(game["Wheel.handle"], pivot, strict=True))
    for degrees in range(45, 420, 45):
        sin, cos = math.sin(math.radians(degrees)), math.cos(math.radians(degrees))
        reach(runtime, game, (pivot[0] + x * cos + y * sin, pivot[1] + y * cos - x * sin, pivot[2] + z))
    assert game["Hatch.signal"] == 1

    take("Bolt")
    runtime.display.screenshot("vr-pump", compositor)
    for degrees in range(60, 3 * 360 + 90, 60):
        runtime.right.rotation = (0, 0, math.sin(math.radians(degrees) / 2), math.cos(math.radians(degrees) / 2))
        reach(runtime, game, game["Bolt.handle"])
    assert game["Bolt.free"]
    game.until("Finish.done", bool)


def press_pause(runtime, game):
    for runtime.right.b in (True, False):
        runtime.send()
        game.settle(2)


@pytest.mark.painted
def test_the_hands_follow_the_controllers_while_the_game_is_paused(runtime):
    game = play(runtime, "workshop", *traced("menu"))
    _, compositor = uncover_compositor(runtime)

    def view_with_hands_at(height, name):
        """The strip below the menu."""
        runtime.left.position, runtime.right.position = (-0.2, height, -0.35), (0.1, height, -0.35)
        runtime.send()
        game.settle(8)
        picture = runtime.display.screenshot(name, compositor)
        return picture.crop((0, picture.height * 7 // 8, picture.width, picture.height))

    def differing(one, other):
        return sum(math.dist(a, b) > 40 for a, b in zip(one.getdata(), other.getdata(), strict=True))

    bare = view_with_hands_at(0.5, "vr-no-hand")
    assert differing(bare, view_with_hands_at(1.32, "vr-hand")) > 500
    press_pause(runtime, game)
    game.shows("Paused")
    assert differing(bare, view_with_hands_at(0.5, "vr-paused")) < 50
    assert differing(bare, view_with_hands_at(1.32, "vr-paused-hand")) > 500
    press_pause(runtime, game)
    game.shows(None)
    assert differing(bare, view_with_hands_at(1.32, "vr-hand-again")) > 500


def where_geometry_puts_the_marker(head, degrees, eye, size):
    x, y, z = (marker - at for marker, at in zip(MARKER, head, strict=True))
    sin, cos = math.sin(math.radians(degrees)), math.cos(math.radians(degrees))
    x, ahead = x * cos - z * sin - EYE_OFFSETS[eye], -(x * sin + z * cos)
    return (1 + x / ahead / DISPLAY_TANGENTS[0]) / 2 * size[0], (1 - y / ahead / DISPLAY_TANGENTS[1]) / 2 * size[1]


def magenta_centre(picture):
    pixels = [divmod(index, picture.width) for index, (r, g, b) in enumerate(picture.getdata()) if min(r, b) > g + 50]
    assert pixels, "the marker is not in the picture"
    return tuple(sum(pixel[axis] + 0.5 for pixel in pixels) / len(pixels) for axis in (1, 0))


def check_picture(runtime, game, name):
    head, degrees = (0.1, 1.7, 0.2), 15
    runtime.head = pose(head, yaw(degrees))
    runtime.send()
    game.settle(8)
    picture = runtime.display.screenshot(name, runtime.display.window("Monado"))
    width, height = picture.width // 2, picture.height
    for eye in (0, 1):
        found = magenta_centre(picture.crop((eye * width, 0, (eye + 1) * width, height)))
        miss = math.dist(found, where_geometry_puts_the_marker(head, degrees, eye, (width, height)))
        print(f"{name}: eye {eye} is {miss:.2f} px out")
        assert miss <= 2
    return picture.getpixel((width * 2 // 3, height // 3 + 20))


@pytest.mark.painted
def test_each_eye_has_its_own_geometry_and_the_windows_grey(runtime):
    game = play(runtime, MARKER_LEVEL)
    window, _ = uncover_compositor(runtime)
    grey = check_picture(runtime, game, "vr-marker")
    mirror = runtime.display.screenshot("vr-mirror", window)
    assert magenta_centre(mirror)
    game.stop()

    flat = runtime.launch(BINARIES / "fulcrum", MARKER_LEVEL, *traced("Player.head"))
    flat.settle()
    picture = runtime.display.screenshot("vr-flat", runtime.display.window("^Fulcrum$"))
    wanted = picture.getpixel((picture.width // 2, picture.height // 2 - 10))
    assert 30 < wanted[0] < 220
    assert grey == pytest.approx(wanted, abs=1) and mirror.getpixel((320, 200)) == wanted


@pytest.mark.painted
def test_it_draws_through_egl_on_wayland(runtime):
    compositor = runtime.launch(
        "weston", "--backend=headless", "--renderer=pixman", "--socket=wayland-test", "--idle-time=0"
    )
    compositor.wait(lambda: any("launching" in line for line in compositor.log), "Weston")
    # The validation layer does not know the EGL binding, and refuses it.
    game = runtime.launch(
        "-u", "DISPLAY", "WAYLAND_DISPLAY=wayland-test", BINARIES / "fulcrum", "--vr", MARKER_LEVEL, *traced(*PROBES)
    )
    await_focus(game)
    check_picture(runtime, game, "vr-egl")


def test_a_hand_reaches_back_and_flies_and_the_stick_snaps_round(runtime):
    game = play(runtime, MARKER_LEVEL)

    def move(**changes):
        vars(runtime.right).update(changes)
        runtime.send()
        game.settle(3)

    move(position=(0.05, 1.6, 0.12))
    move(squeeze=1)
    assert game["Player.flying"]
    move(position=(0.2, 1.3, -0.3))
    move(trigger=1)
    move(position=(0.2, 1.36, -0.38))
    game.until("Player.velocity.length", lambda speed: speed == pytest.approx(30 * 0.1, abs=0.02))
    assert game["Player.position"][1] > 0 and game["Player.position"][2] > 0

    move(tracked=False)
    game.until("Player.velocity.length", lambda speed: speed < 0.01)
    move(tracked=True, stick=(1, 0))
    assert game["Player.flying"] and game["Player.forward"] == pytest.approx([-0.5, 0, 0.866], abs=0.001)


def point_at(runtime, game, label, right=0):
    """Aims the right hand along -Z at a row. The panel is 875 x 900 pixels, each 1.44 mm, before the eyes."""
    x, y = game.row(label)[2]
    runtime.right.position = ((x + right - 437.5) * 0.00144, 1.6 - (y - 450) * 0.00144, -0.4)
    runtime.send()
    game.settle(3)
    assert game.pages[-1]["selected"] == game.row(label)[0]


def scroll_to(runtime, game, label):
    """Pointing at the last row in view leads a long list on. A pointer that is at rest selects nothing."""
    right = 60
    while game.row(label)[2] is None:
        right = -right
        point_at(runtime, game, [name for name, _, place in game.pages[-1]["rows"] if place][-1], right)
    point_at(runtime, game, label)


def choose(runtime, game, label):
    scroll_to(runtime, game, label)
    for runtime.right.trigger in (1, 0):
        runtime.send()
        game.settle(2)


@pytest.mark.painted
def test_the_menus_hang_in_the_world_and_a_controller_works_them_from_launch_to_exit(runtime):
    game = play(runtime, *traced("menu"))
    _, compositor = uncover_compositor(runtime)
    game.shows("FULCRUM")
    point_at(runtime, game, "Settings")
    game.settle()
    picture = runtime.display.screenshot("vr-title", compositor)
    assert sum(r > 200 and 70 < g < 140 and b < 70 for r, g, b in picture.getdata()) > 1000, "no row is lit"
    for label in ("Settings", "Headset"):
        choose(runtime, game, label)
    before = game.row("Turning")[1]
    choose(runtime, game, "Turning")
    assert {before, game.row("Turning")[1]} == {"Snap", "Smooth"}
    for label in ("Back", "Back", "Play", "The Yard"):
        choose(runtime, game, label)
    game.shows(None)
    assert any(page and page["title"] == "Loading" for page in game.pages)
    game.settle(8)
    runtime.display.screenshot("vr-yard", compositor)

    press_pause(runtime, game)
    assert "Unbolt" in game.shows("Paused")["note"]
    scroll_to(runtime, game, "Quit")
    runtime.right.trigger = 1
    runtime.send()
    assert game.process.wait(90) == 0


@pytest.mark.painted
def test_when_the_runtime_dies_the_game_goes_on_in_the_window_and_says_why(runtime):
    game = play(runtime, "workshop", *traced("menu"))
    window, _ = uncover_compositor(runtime)
    runtime.command("crash")
    game.wait(
        lambda: any("VR has ended" in line and "goes on in the window" in line for line in game.log), "the reason"
    )
    assert "No VR" in game.shows("Paused")["note"]
    runtime.display.xdotool("windowfocus", window)
    game.settle()
    runtime.display.xdotool("key", "Escape")
    game.shows(None)
    runtime.display.xdotool("keydown", "w")
    game.until("Player.position", lambda feet: feet[2] > 0.5)
    runtime.display.xdotool("keyup", "w")
    assert len(set(runtime.display.screenshot("vr-after-crash", window).getdata())) > 100


def test_without_a_runtime_or_a_loader_it_ends_with_the_cause_and_the_remedy(runtime, tmp_path):
    def ending(*command):
        program = runtime.launch(*command)
        status = program.process.wait(90)
        program.reader.join()
        return status, program.log

    assert any("OpenXR: Monado" in line and "an eye" in line for line in ending(BINARIES / "fulcrum", "doctor")[1])
    runtime.command("crash")
    for variable in ("XR_RUNTIME_JSON=/nowhere.json", "STOPPED=1"):
        status, log = ending(variable, BINARIES / "fulcrum", "--vr")
        assert status == 1 and "no OpenXR runtime answered" in log[-1] and "Start SteamVR" in log[-1]

    # An empty file of the loader's name is found first, and stands for none.
    (tmp_path / "libopenxr_loader.so.1").touch()
    environment = {"LD_LIBRARY_PATH": str(tmp_path)}
    result = subprocess.run([BINARIES / "fulcrum", "--vr"], env=environment, capture_output=True, text=True)
    assert result.returncode == 1 and result.stderr.count("\n") == 1 and "libopenxr-loader1" in result.stderr
