"""
The workflow's two tables: the scans that go in, and the measures that come out.
`cohort.py IN OUT` writes the latter, from the folder "scans" beside it.
"""

from __future__ import annotations

import csv
import hashlib
import io
import math
import os
import re
import shlex
import sys
from dataclasses import dataclass
from pathlib import Path

import charset_normalizer

Row = dict[str, str]

REQUIRED = ("id", "volume", "points")
GRADES = ("finding", "diameter_percent", "area_percent", "least_width_mm", "reference_width_mm", "r", "a", "s")


@dataclass
class Scan:
    id: str
    volume: Path
    points: Path
    job: str
    options: list[str]
    others: Row  # the user's own columns

    def existing_files(self) -> list[str]:
        """Snakemake would stop at a missing input, and take braces for a wildcard."""
        return [str(path) for path in (self.volume, self.points) if os.path.exists(path) and "{" not in str(path)]

    def arguments(self, folder: Path) -> list[str]:
        names = ["network.json", "measures.csv", "stenoses.csv"] + ["nascet.csv"] * (self.job == "carotid")
        outputs = [f"--output={folder / name}" for name in names]
        return [self.job, str(self.volume), str(self.points), "--quiet", *outputs, *self.options]


def read_rows(text: str) -> list[tuple[int, Row]]:
    """Those below the header, with their line numbers. The header, which may follow a title, shows the separator."""
    for separator in ",;\t":
        reader = csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True)
        lines = [(reader.line_num, [cell.strip() for cell in cells]) for cells in reader]
        for start, (_, names) in enumerate(lines):
            names = [name.lower() if name.lower() in (*REQUIRED, "job", "options") else name for name in names]
            if set(REQUIRED) <= set(names):
                rows = [(line, cells) for line, cells in lines[start + 1 :] if any(cells) and not is_footer(cells)]
                return [(line, name_cells(names, cells, line)) for line, cells in rows]
    raise ValueError("no line names the columns id, volume and points")


def is_footer(cells: list[str]) -> bool:
    """A summary or a code fence, which names no file."""
    words = [cell.lower().rstrip(":") for cell in cells if re.search(r"[^\d\s.,%+-]", cell)]
    return words in (["total"], ["sum"], ["mean"], ["average"], ["```"])


def name_cells(names: list[str], cells: list[str], line: int) -> Row:
    if any(cells[len(names) :]):
        raise ValueError(f"line {line} has more cells than there are columns; quote a cell that holds the separator")
    return {name: cell for name, cell in zip(names, cells + [""] * len(names)) if name}


def folder_of(name: str) -> str:
    plain = re.sub(r"[^\w.-]|^\.", "_", name, flags=re.ASCII)[:100]
    return plain if plain == name else f"{plain}-{hashlib.sha256(name.encode()).hexdigest()[:8]}"


def make_scan(row: Row, base: Path) -> Scan:
    name, volume, points = (row.pop(key) for key in REQUIRED)
    job = row.pop("job", "").lower() or "extract"
    if not name:
        raise ValueError("the id is missing")
    if job not in ("extract", "carotid"):
        raise ValueError(f'the job is "{job}"; expected extract or carotid')
    files = [base / Path(path or "(not given)").expanduser() for path in (volume, points)]
    return Scan(name, files[0], files[1], job, shlex.split(row.pop("options", "")), row)


def read_scans(table: Path) -> dict[str, Scan]:
    """By the name of each one's folder."""
    scans: dict[str, Scan] = {}
    text = charset_normalizer.from_path(table, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=1).best()
    for line, row in read_rows(str(text)):
        try:
            scan = make_scan(row, table.absolute().parent)
        except ValueError as problem:
            raise ValueError(f"line {line}: {problem}") from None
        if scans.setdefault(folder_of(scan.id), scan) is not scan:
            raise ValueError(f'line {line}: the id "{scan.id}" is used twice')
    if not scans:
        raise ValueError("it lists no scan")
    return scans


def outcome(folder: Path) -> tuple[str, str]:
    """The status in a word, and what lumenfit said."""
    code = int((folder / "status").read_text())
    log = (folder / "log").read_text("utf-8", "replace")
    message = " ".join(re.sub(r"(?m)^lumenfit: (warning: )?|^[CIE]CA  +point .*", "", log).split())
    if code not in (0, 3):
        return "failed", message or f"stopped with status {code}"
    return "warning" if code == 3 else "ok", message


def read_csv(path: Path) -> list[Row]:
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def severity(narrowing: Row) -> float:
    """An occlusion or a near-occlusion has no grade, and is worse than any. What is indeterminate is the least."""
    if narrowing["finding"] == "indeterminate":
        return 0
    return float(narrowing["diameter_percent"] or math.inf)


def branch_rows(scan: Scan, folder: Path) -> list[Row]:
    rows, narrowings = read_csv(folder / "measures.csv"), read_csv(folder / "stenoses.csv")
    nascet = {key: read_csv(folder / "nascet.csv")[0][key] for key in GRADES[:3] if scan.job == "carotid"}
    for row in rows:
        own = [narrowing for narrowing in narrowings if narrowing["branch"] == row["branch"]]
        worst = max(own, key=severity) if own else dict.fromkeys(GRADES, "")
        del row["network"]
        row["narrowings"] = str(sum(severity(narrowing) > 0 for narrowing in own))
        row.update({key: worst[key] for key in GRADES})
        row.update({f"nascet_{key}": grade for key, grade in nascet.items()})
    return rows


def as_text(cell: str) -> str:
    """Keeps a spreadsheet from taking words for a formula."""
    return "'" + cell if re.match(r"\s*[=@+-]", cell) and not re.fullmatch(r"[+-][\d.,]+(e[+-]?\d+)?", cell) else cell


def write_table(scans: dict[str, Scan], results: Path, path: Path) -> None:
    found: list[tuple[Scan, Row]] = []
    for folder, scan in scans.items():
        status, message = outcome(results / folder)
        for row in [{}] if status == "failed" else branch_rows(scan, results / folder):
            found.append((scan, {"status": status, **row, "message": message}))
    ours = max((list(row) for _, row in found), key=len)
    theirs = [f"given_{name}" if name in ours else name for name in found[0][0].others]
    with path.open("w", encoding="utf-8", newline="") as file:
        cells = [[scan.id, *scan.others.values(), *(row.get(key, "") for key in ours)] for scan, row in found]
        csv.writer(file, lineterminator="\n").writerows(map(as_text, line) for line in [["id", *theirs, *ours], *cells])


def report_and_reopen(scans: dict[str, Scan], results: Path) -> None:
    """Names the scans to look at, and forgets the failures, so that the next run tries those again."""
    for folder, scan in scans.items():
        status, message = outcome(results / folder) if (results / folder / "status").exists() else ("not run", "")
        if status in ("warning", "failed"):
            print(f"{scan.id}: {status}: {message}", file=sys.stderr)
        if status == "failed":
            (results / folder / "status").unlink()


if __name__ == "__main__":
    write_table(read_scans(Path(sys.argv[1])), Path(sys.argv[2]).parent / "scans", Path(sys.argv[2]))
