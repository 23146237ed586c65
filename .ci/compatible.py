"""Runs cargo-semver-checks on every published crate, against a released commit.

Usage: compatible.py COMMIT CACHE_FOLDER

That tool cannot follow a re-export into another crate, and would call the item missing. So a crate whose
items have moved is also compared with the crates that they moved to. An item is missing only if all of
those lack it, or if its released path no longer compiles.
"""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

PROJECT = Path(__file__).resolve().parents[1]
# It must know the format of the compiler's rustdoc JSON, so a new Rust may need a later one.
TOOL_VERSION = "0.47.0"
MOVED_TO = {
    "fulcrum_protocol": ["fulcrum_values", "fulcrum_mechanism", "fulcrum_hands"],
    "fulcrum_player": ["fulcrum_carrying"],
}
MISSING_ITEM = {
    *(f"{kind}_missing" for kind in ("struct", "enum", "trait", "function", "module", "declarative_macro")),
    "pub_module_level_const_missing",
}


def cargo(tree: Path, cache: Path, *arguments: str, **variables: str) -> str:
    environment = {**os.environ, "CARGO_TARGET_DIR": str(cache / "target"), **variables}
    command = ["cargo", *arguments]
    return subprocess.run(command, cwd=tree, env=environment, check=True, stdout=subprocess.PIPE, text=True).stdout


def document(tree: Path, cache: Path, into: Path) -> None:
    """Writes the rustdoc JSON of each published library."""
    packages = json.loads(cargo(tree, cache, "metadata", "--no-deps", "--format-version=1"))["packages"]
    # Two trees share one target folder, and cargo would take one's crates for the other's.
    cargo(tree, cache, "clean", "--quiet", *(f"--package={package['name']}" for package in packages))
    shutil.rmtree(cache / "target/doc", ignore_errors=True)
    flags = (
        "-Z unstable-options --output-format=json --document-private-items --document-hidden-items --cap-lints=allow"
    )
    cargo(tree, cache, "doc", "--workspace", "--lib", "--no-deps", "--locked", RUSTDOCFLAGS=flags, RUSTC_BOOTSTRAP="1")
    shutil.rmtree(into, ignore_errors=True)
    into.mkdir()
    for package in packages:
        file = cache / f"target/doc/{package['name'].replace('-', '_')}.json"
        if package["publish"] != [] and file.exists():
            shutil.copy(file, into)


def faults(tool: Path, released: Path, current: Path) -> set[tuple[str, str]]:
    """Each break, as the name of its lint and the line that describes it."""
    files = ["--baseline-rustdoc", str(released), "--current-rustdoc", str(current)]
    result = subprocess.run([tool, "semver-checks", *files, "--release-type=minor"], capture_output=True, text=True)
    reports = re.findall(r"--- failure (\w+):.*?Failed in:\n(.*?)(?:\n\n|\Z)", result.stdout, re.DOTALL)
    if result.returncode and not reports:
        sys.exit(result.stderr)
    return {(lint, line.strip()) for lint, lines in reports for line in lines.splitlines()}


def renamed(file: Path, name: str) -> Path:
    """A copy of a crate's JSON under another crate's name, so that the paths of their items match."""
    copy = file.with_suffix(".renamed")
    copy.write_text(file.read_text().replace(f'"{file.stem}"', f'"{name}"'))
    return copy


def import_released_names(released: Path, cache: Path) -> None:
    """Fails unless each name at the root of a released crate can still be imported from there."""
    lines = []
    for crate in MOVED_TO:
        data = json.loads((released / f"{crate}.json").read_text())
        pending = [data["root"]]
        while pending:
            for number in data["index"][str(pending.pop())]["inner"]["module"]["items"]:
                item = data["index"][str(number)]
                use = item["inner"].get("use")
                if item["visibility"] != "public" or "doc(hidden)" in str(item["attrs"]):
                    continue
                if use and use["is_glob"]:
                    pending.append(use["id"])
                else:
                    lines.append(f"pub use {crate}::{use['name'] if use else item['name']};")
    user = cache / "user"
    (user / "src").mkdir(parents=True, exist_ok=True)
    (user / "src/lib.rs").write_text("\n".join(lines))
    folders = {crate: PROJECT / "plugins" / crate.removeprefix("fulcrum_") for crate in MOVED_TO}
    needs = "".join(f"{crate.replace('_', '-')}.path = '{folder}'\n" for crate, folder in folders.items())
    (user / "Cargo.toml").write_text(
        f"[package]\nname = 'user'\nedition = '2024'\n[workspace]\n[dependencies]\n{needs}"
    )
    shutil.copy(PROJECT / "Cargo.lock", user)
    cargo(user, cache, "check", "--quiet", RUSTC_BOOTSTRAP="1")
    print(f"{len(lines)} released names of {' and '.join(MOVED_TO)} can be imported.")


def main(commit: str, cache: Path) -> int:
    tool = cache / f"tool-{TOOL_VERSION}/bin/cargo-semver-checks"
    cache.mkdir(parents=True, exist_ok=True)
    if not tool.exists():
        root = f"--root={tool.parents[1]}"
        cargo(cache, cache, "install", "--locked", "--debug", root, f"cargo-semver-checks@{TOOL_VERSION}")
    compiler = subprocess.check_output(["rustc", "--version"], text=True).split()[1]
    released, current = cache / f"{commit}-{compiler}", cache / "current"
    if not released.exists():
        tree = cache / "released"
        shutil.rmtree(tree, ignore_errors=True)
        tree.mkdir()
        archive = subprocess.check_output(["git", "archive", commit], cwd=PROJECT)
        subprocess.run(["tar", "-x"], cwd=tree, input=archive, check=True)
        document(tree, cache, released)
    document(PROJECT, cache, current)
    breaks = 0
    for old in sorted(released.glob("*.json")):
        homes = [renamed(current / f"{crate}.json", old.stem) for crate in MOVED_TO.get(old.stem, [])]
        found = [faults(tool, old, new) for new in [current / old.name, *homes]]
        real = set.intersection(*found) | {fault for each in found for fault in each if fault[0] not in MISSING_ITEM}
        print(
            f"{old.stem}: {len(real) or 'no'} breaks", *(f"  {lint}: {line}" for lint, line in sorted(real)), sep="\n"
        )
        breaks += len(real)
    import_released_names(released, cache)
    return 1 if breaks else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1], Path(sys.argv[2]) / "compatible"))
