"""Runs clang-tidy once on each C++ source, as the first of the given builds to hold it compiles it.

Fails if no build holds a source, so that none escapes. Files that only a GPU compiler sees are left
to its warnings.
"""

import argparse
import json
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

Command = dict[str, str]


def project_files() -> set[Path]:
    listing = ["git", "ls-files", "--cached", "--others", "--exclude-standard"]
    return {Path(name).resolve() for name in subprocess.check_output(listing, text=True).split()}


def is_for_gpu(command: Command) -> bool:
    return re.search(r" -x ?(cu|hip) ", command["command"]) is not None


def sources_of(command: Command) -> set[Path]:
    """Its file, or those that CMake has joined in that file."""
    file = Path(command["file"]).resolve()
    if file.parent.name != "Unity":
        return {file}
    return {Path(name).resolve() for name in re.findall(r'#include "(.*)"', file.read_text())}


def first_commands(builds: list[Path], files: set[Path]) -> dict[Path, Command]:
    commands: dict[Path, Command] = {}
    for build in builds:
        for command in json.loads((build / "compile_commands.json").read_text()):
            if not is_for_gpu(command):
                for source in sources_of(command) & files:
                    commands.setdefault(source, command)
    return commands


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("builds", nargs="+", type=Path, help="folders with compile_commands.json")
    files = project_files()
    commands = first_commands(parser.parse_args().builds, files)

    with tempfile.TemporaryDirectory() as folder:
        distinct = {command["file"]: command for command in commands.values()}
        Path(folder, "compile_commands.json").write_text(json.dumps(list(distinct.values())))
        jobs = os.environ.get("CMAKE_BUILD_PARALLEL_LEVEL", "0")
        # The commands are g++'s, and clang does not know all of its warnings.
        options = ["-quiet", "-j", jobs, "-extra-arg=-Wno-unknown-warning-option"]
        status = subprocess.call(["run-clang-tidy", "-p", folder, *options])

    unseen = sorted(file for file in files - commands.keys() if file.suffix == ".cpp")
    for file in unseen:
        print(f"error: none of the builds compiles {file}", file=sys.stderr)
    return 1 if unseen else status


if __name__ == "__main__":
    sys.exit(main())
