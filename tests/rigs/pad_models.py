"""Bluetooth pads as evdev shows them.

They are written from descriptions, not recorded from hardware. Ids and the order of keys and axes
agree with SDL's database. Ranges and `flat` are assumptions.
"""

from dataclasses import dataclass, replace

X, Y, Z, RX, RY, RZ, GAS, BRAKE, HAT_X, HAT_Y = 0, 1, 2, 3, 4, 5, 9, 10, 16, 17
SOUTH, EAST, NORTH, WEST, START = 0x130, 0x131, 0x133, 0x134, 0x13B
LEFT_BUMPER, RIGHT_BUMPER = 0x136, 0x137
TOUCH = 0x14A


@dataclass(frozen=True)
class Model:
    name: str
    ids: tuple  # vendor, product, version; the bus is always Bluetooth
    keys: tuple
    axes: dict  # code: (min, max, flat, resting value)
    rumble: bool = False
    battery: int | None = None


def axes(codes, *info):
    return dict.fromkeys(codes, info)


HAT = axes((HAT_X, HAT_Y), -1, 1, 0, 0)

XBOX = Model(
    "Xbox Wireless Controller",
    (0x045E, 0x0B13, 0x0509),
    (*range(0x130, 0x13F), 167),
    axes((X, Y, Z, RZ), 0, 65535, 4095, 32768) | axes((GAS, BRAKE), 0, 1023, 63, 0) | HAT,
    rumble=True,
)
# The same pad, on a firmware version that SDL's database does not list.
XBOX_UNLISTED = replace(XBOX, ids=(0x045E, 0x0B13, 0x0523))
DUALSENSE = Model(
    "DualSense Wireless Controller",
    (0x054C, 0x0CE6, 0x8100),
    (SOUTH, EAST, NORTH, WEST, *range(0x136, 0x13F)),
    axes((X, Y, RX, RY), 0, 255, 0, 127) | axes((Z, RZ), 0, 255, 0, 0) | HAT,
    rumble=True,
    battery=75,
)
# As it is listed where there is no udev to say that it is not a pad.
DUALSENSE_TOUCHPAD = Model(
    DUALSENSE.name + " Touchpad",
    (0x054C, 0x0CE6, 0x8101),
    (0x110, 0x145, TOUCH, 0x14D),
    {X: (0, 1919, 0, 0), Y: (0, 1079, 0, 0)},
)
# Invented: one stick, joystick buttons, and no mapping.
REMOTE = Model("VR remote", (0xFFFF, 1, 1), tuple(range(0x120, 0x126)), axes((X, Y), 0, 255, 15, 127))
