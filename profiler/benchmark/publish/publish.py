"""Writes tables.md and chart.svg beside script/benchmark's results, and prints the tables."""

import argparse
import sys
from pathlib import Path

from chart import chart
from results import read_parts
from tables import all_tables


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder
    try:
        parts = read_parts(folder)
        tables = all_tables(parts)
        (folder / "tables.md").write_text(tables, encoding="utf-8")
        if drawing := chart(parts):
            (folder / "chart.svg").write_text(drawing, encoding="utf-8")
    except KeyError as error:
        sys.exit(f"error: a file in {folder} has no {error}, so ckBenchmark did not write it")
    except (OSError, ValueError) as error:
        sys.exit(f"error: {error}")
    print(tables, end="")


if __name__ == "__main__":
    main()
