"""Checks the pages' links and paths, and docs/ops.md against the factories."""

import os
import re
import subprocess
import unittest
from fnmatch import fnmatch
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
FACTORIES = ROOT / "include/ck/library/tensor_operation_instance/gpu"
PAGES = [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md"), *ROOT.glob("client_example/*.md")]
PAGES += ROOT.glob("client_example/*/*.md")


def prose(page: Path) -> str:
    return re.sub(r"```.*?```", "", page.read_text(encoding="utf-8"), flags=re.DOTALL)


def anchors(page: Path) -> set[str]:
    """As GitHub makes them from the headings."""
    headings = re.findall(r"^#+ (.*)", prose(page), flags=re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


def quoted(cell: str) -> list[str]:
    return re.findall(r"`([^`]+)`", cell)


def table(first_heading: str) -> list[list[str]]:
    """The cells of the table in docs/ops.md that starts with this column."""
    blocks = prose(ROOT / "docs/ops.md").split("\n\n")
    (block,) = (each for each in blocks if each.startswith(f"| {first_heading} |"))
    return [[cell.strip() for cell in row.split("|")[1:-1]] for row in block.splitlines()[2:]]


class Links(unittest.TestCase):
    def test_links_lead_somewhere(self) -> None:
        links = [
            (page, link)
            for page in PAGES
            for link in re.findall(r"\]\(([^):]+)\)", re.sub(r"`[^`]*`", "", prose(page)))
        ]
        self.assertTrue(links)
        for page, link in links:
            with self.subTest(page=str(page.relative_to(ROOT)), link=link):
                path, _, anchor = link.partition("#")
                target = page.parent / path if path else page
                self.assertTrue(target.exists())
                if anchor:
                    self.assertIn(anchor, anchors(target))

    def test_named_paths_exist(self) -> None:
        pattern = r"(client_example|cmake|docs|include|library|profiler|script|test)/[\w./-]*"
        for page in PAGES:
            for word in quoted(prose(page)):
                if re.fullmatch(pattern, word):
                    with self.subTest(page=str(page.relative_to(ROOT)), path=word):
                        self.assertTrue((ROOT / word).exists())

    def test_the_readme_leads_to_every_page(self) -> None:
        readme = prose(ROOT / "README.md")
        unlisted = [p.name for p in ROOT.glob("docs/*.md") if f"(docs/{p.name})" not in readme]
        self.assertEqual(unlisted, [])


class OpsTable(unittest.TestCase):
    def setUp(self) -> None:
        build = Path(os.environ["CK_BUILD_DIR"])
        output = subprocess.check_output(build / "bin/docs_list_instances", text=True)
        self.backend, *lines = output.splitlines()
        self.lists = {(op, type_): names for op, type_, *names in map(str.split, lines)}
        self.rows = {op: row for row in table("Interface") for op in quoted(row[0])}

        config = (build / "include/ck/config.h").read_text()
        enabled = re.findall(r"#define CK_ENABLE_(\w+)", config)
        self.built = {word.lower().replace("fp", "f").replace("int", "i") for word in enabled}
        self.built.add("i32")

    def test_every_factory_has_a_row_with_its_header(self) -> None:
        headers = {
            op: str(header.relative_to(FACTORIES))
            for header in FACTORIES.rglob("*.hpp")
            for op in re.findall(
                r"struct DeviceOperationInstanceFactory<\s*(\w+)", header.read_text()
            )
        }
        self.assertEqual({op: quoted(row[1])[0] for op, row in self.rows.items()}, headers)

    def test_the_types_are_those_with_instances(self) -> None:
        for op, (_, _, types, kernels) in self.rows.items():
            with self.subTest(op=op):
                expected = set(types.split())
                if kernels not in ("Pooling", "Elementwise"):
                    expected &= self.built
                found = {key[1] for key, names in self.lists.items() if key[0] == op and names}
                self.assertEqual(found, expected)

    def test_the_instances_are_those_of_the_back_end(self) -> None:
        for kernels, cpu, gpu, hopper in table("Kernels"):
            on_gpu = gpu + hopper if "sm_90a" in self.backend else gpu
            patterns = ["auto", *quoted(cpu if self.backend.startswith("cpu") else on_gpu)]
            lists = [names for (op, _), names in self.lists.items() if self.rows[op][3] == kernels]
            names = {name for names in lists for name in names}
            with self.subTest(kernels=kernels):
                self.assertEqual([n for n in names if not any(fnmatch(n, p) for p in patterns)], [])
                if "f16" in self.built:  # Every family of kernels has it.
                    unused = [p for p in patterns if not any(fnmatch(n, p) for n in names)]
                    self.assertEqual(unused, [])


if __name__ == "__main__":
    unittest.main()
