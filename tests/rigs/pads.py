"""Virtual Bluetooth pads for an unmodified program, through umockdev (64-bit Linux).

Run under `umockdev-wrapper`. Child processes inherit the test bed.
"""

import errno
import itertools
import os
import struct
import termios
import threading
import time

import gi

gi.require_version("UMockdev", "1.0")
from gi.repository import UMockdev  # noqa: E402

EV_SYN, EV_KEY, EV_ABS, EV_FF = 0, 1, 3, 0x15
FF_BITS = (0x50, 0x51, 0x58, 0x59, 0x5A, 0x60)  # gilrs wants square, triangle, sine and gain
EVIOCGID, EVIOCGNAME, EVIOCGKEY, EVIOCGBIT, EVIOCGABS, EVIOCSFF, EVIOCRMFF = 2, 6, 0x18, 0x20, 0x40, 0x80, 0x81
EVENT = struct.Struct("qqHHi")

if "libumockdev" not in os.environ.get("LD_PRELOAD", ""):
    raise RuntimeError("the pad tests must run under umockdev-wrapper: use `make test`")
bed = UMockdev.Testbed.new()
os.environ["UMOCKDEV_DIR"] = bed.get_root_dir()
numbers = itertools.count(10)


def bitmap(codes, size):
    return sum(1 << code for code in set(codes)).to_bytes(128, "little")[:size]


class Pad(UMockdev.IoctlBase):
    """One connection of one device. To reconnect, make another."""

    def __init__(self, model):
        super().__init__()
        self.model, self.connected = model, True
        self.held = set()
        self.values = {code: info[3] for code, info in model.axes.items()}
        self.uploaded = (0, 0)
        self.rumble = []  # the (strong, weak) of each effect that is played
        self.pending, self.lock = bytearray(), threading.Lock()

        number, (vendor, product, _) = next(numbers), model.ids
        node = f"/dev/input/event{number}"
        hid = f"/devices/virtual/misc/uhid/0005:{vendor:04X}:{product:04X}.{number:04X}"
        self.path = f"{hid}/input/input{number}/event{number}"
        bed.attach_ioctl(node, self)  # first, since adding the device announces it at once
        bed.add_from_string(f"P: {hid}\nE: SUBSYSTEM=hid\n")
        if model.battery is not None:
            bed.add_from_string(
                f"P: {hid}/power_supply/bat{number}\nE: SUBSYSTEM=power_supply\n"
                f"A: capacity={model.battery}\\n\nA: status=Discharging\\n\n"
            )
        bed.add_from_string(f"P: {hid}/input/input{number}\nE: SUBSYSTEM=input\nL: device=../..\n")
        bed.add_from_string(
            f"P: {self.path}\nN: input/event{number}\nE: SUBSYSTEM=input\nE: DEVNAME={node}\n"
            f"E: ID_BUS=bluetooth\nE: ID_INPUT=1\nE: ID_INPUT_JOYSTICK=1\nA: dev=13:{64 + number}\nL: device=..\n"
        )
        # The node is a pty that only wakes epoll. It would lose events beyond 4 KiB.
        self.bell = bed.get_dev_fd(node)
        self.bell_reader = os.open(bed.get_root_dir() + node, os.O_RDONLY | os.O_NOCTTY)

    def disconnect(self):
        if self.connected:
            self.connected = False
            bed.uevent("/sys" + self.path, "remove")
            bed.remove_device("/sys" + self.path)

    def key(self, code, down):
        (self.held.add if down else self.held.discard)(code)
        self.send(EV_KEY, code, int(down))

    def tap(self, code):
        self.key(code, True)
        self.key(code, False)

    def axis(self, code, share):
        """Moves an axis from its rest: -1 to 1 for a stick, with down positive, or 0 to 1 for a trigger."""
        low, high, _, rest = self.model.axes[code]
        self.values[code] = round(rest + share * (high - rest if share > 0 else rest - low))
        self.send(EV_ABS, code, self.values[code])

    def send(self, *event):
        stamp = divmod(time.time_ns() // 1000, 10**6)
        with self.lock:
            if not self.pending:
                os.write(self.bell, b"!")
            self.pending += EVENT.pack(*stamp, *event) + EVENT.pack(*stamp, EV_SYN, 0, 0)

    def answer(self, request, size, client):
        model = self.model
        if request == EVIOCGID:
            return struct.pack("4H", 0x0005, *model.ids)
        if request == EVIOCGNAME:
            return model.name.encode()[: size - 1] + b"\0"
        if request == EVIOCGKEY:
            return bitmap(self.held, size)
        if EVIOCGBIT <= request < EVIOCGABS:
            bits = {EV_KEY: model.keys, EV_ABS: model.axes, EV_FF: FF_BITS if model.rumble else ()}
            bits[0] = [EV_SYN, *(kind for kind, codes in bits.items() if codes)]
            return bitmap(bits.get(request - EVIOCGBIT, ()), size)
        if request - EVIOCGABS in model.axes:
            low, high, flat, _ = model.axes[request - EVIOCGABS]
            return struct.pack("6i", self.values[request - EVIOCGABS], low, high, 0, flat, 0)
        if request == EVIOCSFF:
            effect = bytes(client.get_arg().resolve(0, size).retrieve())
            self.uploaded = struct.unpack_from("2H", effect, 16)
            return effect[:2] + b"\0\0"  # the effect's id is 0
        return b"" if request == EVIOCRMFF else None

    def do_handle_ioctl(self, client):
        request, size = client.get_request() & 0xFF, client.get_request() >> 16 & 0x3FFF
        reply = self.answer(request, size, client) if self.connected else None
        if reply:
            client.get_arg().resolve(0, size).update(0, list(reply))
        if reply is None:
            client.complete(-1, errno.EINVAL if self.connected else errno.ENODEV)
        else:
            client.complete(0, 0)
        return True

    def do_handle_read(self, client):
        room = len(client.get_arg().retrieve()) // EVENT.size * EVENT.size
        with self.lock:
            data, self.pending = self.pending[:room], self.pending[room:]
            if data and not self.pending:
                termios.tcflush(self.bell_reader, termios.TCIFLUSH)
        if data:
            client.get_arg().update(0, list(data))
            client.complete(len(data), 0)
        else:
            client.complete(-1, errno.EAGAIN if self.connected else errno.ENODEV)
        return True

    def do_handle_write(self, client):
        data = bytes(client.get_arg().retrieve())
        if any(kind == EV_FF and value for _, _, kind, _, value in EVENT.iter_unpack(data)):
            self.rumble.append(self.uploaded)
        client.complete(len(data), 0)
        return True
