"""script/benchmark: its parts, and the tables and the chart that it makes from their results."""

import json
import os
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

SCRIPT = Path(__file__).resolve().parents[2] / "script" / "benchmark"
SVG = "{http://www.w3.org/2000/svg}"
TIMES = "\N{MULTIPLICATION SIGN}"


def row(group: str, op: str, ours: float, vendor: float | None, eager: float) -> dict[str, Any]:
    """The vendor has failed if it has no time."""
    return {
        "class": group,
        "op": op,
        "shape": "8x16x32 cr",
        "target": 1.5,
        "instance_0": {"us": ours, "failed": False},
        "best_instance": {"us": None, "failed": False},
        "peers": [
            {"name": "cublaslt", "us": vendor, "failed": vendor is None},
            {"name": "eager", "us": eager, "failed": False},
        ],
        "instance_0_over_best_peer": vendor and min(vendor, eager) / ours,
        "instance_0_over_eager": eager / ours,
    }


class Script(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory(" with a space")))

    def run_script(self, *arguments: str, status: int = 0) -> str:
        done = subprocess.run(
            [SCRIPT, "--out", ".", *arguments], cwd=self.folder, capture_output=True, text=True
        )
        self.assertEqual(done.returncode, status, done.stderr)
        return done.stderr if status else done.stdout

    def write(self, part: str, rows: list[dict[str, Any]], device: str = "A <card>") -> None:
        results = {"device": device, "peers": {"cublaslt": "one", "eager": "two"}, "rows": rows}
        (self.folder / f"{part}.json").write_text(json.dumps(results))

    def test_tables_and_chart_follow_the_results(self) -> None:
        fused = "gemm_add_add_fastgelu"
        self.write("list", [row("large", fused, 10, 40, 80), row("large", fused, 10, 10, 20)])
        drawn = [("gemm", 10, 5), ("gemm", 10, 8), ("converted", 10, 200), ("gemm", 10, None)]
        self.write("draw", [row(group, "gemm", ours, peer, 200) for group, ours, peer in drawn])
        tables = self.run_script("report")
        self.assertEqual(tables, (self.folder / "tables.md").read_text())
        shape = f"8 {TIMES} 16 {TIMES} 32 cr"
        for line in (
            "| **All** | 2 | 2.00 | 100% | 1.00 | 4.00 |",
            f"| large | {shape} | 10.0 |  | 40.0 | 80.0 | 4.00 | 1.50 |",
            "| All but `converted` | 2 of 3 | 0.63 | 0% | 0.50 | 20.00 |",
            "| **All** | 3 of 4 | 2.00 | 33% | 0.50 | 20.00 |",
            f"| 5.0 | 0.50 |\n| `gemm` | {shape} | cuBLASLt | 10.0 | 8.0 | 0.80 |\n",
        ):
            self.assertIn(line, tables)

        chart = ElementTree.parse(self.folder / "chart.svg").getroot()
        labels = {each.text: float(each.attrib["x"]) for each in chart.iter(f"{SVG}text")}
        self.assertIn("Speed-up of instance 0 on A <card>", labels)
        self.assertIn(f"2.00{TIMES}", labels)
        dots = list(chart.iter(f"{SVG}circle"))
        self.assertEqual(len(dots), 2 * 2 + 2 * 2 + 3 + 4)
        behind = sorted(float(x.attrib["cx"]) for x in dots if x.attrib["class"] == "behind")
        half = next(x for x in chart.iter(f"{SVG}text") if x.text == f"0.5{TIMES}")
        self.assertEqual(len(behind), 2)
        self.assertAlmostEqual(behind[0], float(half.attrib["x"]), delta=1)

    def test_bad_input_is_named(self) -> None:
        self.assertIn("'lisst' is none of", self.run_script("lisst", status=2))
        self.assertIn("--seed needs a value", self.run_script("--seed", status=2))
        self.assertIn("no ckBenchmark in", self.run_script("--bin", "none", "list", status=2))
        self.assertIn("holds no results", self.run_script("report", status=1))
        self.write("list", [])
        self.write("draw", [], device="Another")
        self.assertIn("several devices", self.run_script("report", status=1))
        (self.folder / "draw.json").write_text("{")
        self.assertIn("draw.json is not JSON", self.run_script("report", status=1))

    @unittest.skipUnless(os.environ["CK_BACKEND"] == "cpu", "a GPU may not be there")
    def test_parts_run_from_copied_programs(self) -> None:
        built = Path(os.environ["CK_BIN_DIR"])
        (self.folder / "bin").mkdir()
        for name in ("ckBenchmark", "ckFirstRuns"):
            shutil.copy(built / name, self.folder / "bin")
        (self.folder / "lib").symlink_to(built.parent / "lib")
        for name in ("cpu", "friendly"):
            path = self.folder / "bin" / f"workloads_{name}.tsv"
            path.write_text("class\top\tshape\nsmall\tsoftmax\t64 64\n")
        if "no f16" in subprocess.getoutput(f"'{built}/ckBenchmark' --host"):
            self.skipTest("f16 is not built")

        self.run_script("--bin", "bin", "host", "cliffs")
        errors = self.run_script(
            "--bin", "bin", "models", "list", "--", "--peers", "none", status=1
        )
        self.assertIn("these parts failed: models\n", errors)
        tables = self.run_script("report")
        for line in (r"\| `softmax` \| 64 . 64 \| [0-9.]+ \|", r"\| \d of 9 \|", r"\| gemm \| \d"):
            self.assertRegex(tables, line)


if __name__ == "__main__":
    unittest.main()
