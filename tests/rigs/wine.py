"""Runs the Windows build under Wine in place of this system's, if `FULCRUM_WINE` names the unpacked zip."""

import os
import shutil
import subprocess
from pathlib import Path

import desktop

IS_ON = "FULCRUM_WINE" in os.environ
UNPACKED = Path(os.environ.get("FULCRUM_WINE", ""))
BINARIES = desktop.TARGET / "x86_64-pc-windows-gnu/release"
PREFIX = desktop.TARGET / "wine"
USER = "Zoë 山田"
CONFIG = PREFIX / "drive_c/users" / USER / "AppData/Roaming/fulcrum"
VARIABLES = {"WINEPREFIX": str(PREFIX), "USER": USER, "WINEDEBUG": "-all", "WINEDLLOVERRIDES": "mscoree,mshtml="}
# Rust's standard library needs this call, which Wine 8 lacks.
RANDOM = """
int __stdcall SystemFunction036(void *bytes, unsigned count);
__declspec(dllexport) int ProcessPrng(void *bytes, unsigned long long count) { return SystemFunction036(bytes, count); }
"""


def run(*command, **options):
    return subprocess.run(list(map(str, command)), env=os.environ | VARIABLES, check=True, **options)


def start(display):
    """Makes a Windows of its own on a display."""
    display.environment |= VARIABLES
    os.environ["DISPLAY"] = display.environment["DISPLAY"]
    PREFIX.mkdir(exist_ok=True)
    # Its driver then reads pads from udev, and so finds the virtual ones.
    key = r"HKLM\System\CurrentControlSet\Services\winebus"
    run("wine", "reg", "add", key, "/v", "Enable SDL", "/t", "REG_DWORD", "/d", "0", "/f")
    run("wineserver", "--wait")
    run("wineserver", "--persistent")
    run("wine", "wineboot")
    library = PREFIX / "drive_c/windows/system32/bcryptprimitives.dll"
    if not library.exists():
        run("x86_64-w64-mingw32-gcc-posix", "-shared", "-o", library, "-xc", "-", "-ladvapi32", input=RANDOM.encode())


def stop():
    run("wineserver", "--kill")


def forget_settings():
    shutil.rmtree(CONFIG, ignore_errors=True)


def command(program="fulcrum"):
    if not IS_ON:
        return [desktop.BINARIES / program]
    return ["wine", (UNPACKED if program == "fulcrum" else BINARIES) / f"{program}.exe"]


def path(file):
    """As the game names it."""
    return "Z:" + str(file).replace("/", "\\") if IS_ON and isinstance(file, Path) else str(file)


def use_runtime(manifest):
    """Returns the variables that make it the active one. Wine's programs are elevated, and so ignore them."""
    if IS_ON:
        key = r"HKLM\SOFTWARE\Khronos\OpenXR\1"
        run("wine", "reg", "add", key, "/v", "ActiveRuntime", "/d", path(manifest), "/f", capture_output=True)
    return {"XR_RUNTIME_JSON": path(manifest)}
