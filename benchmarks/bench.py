"""What the benchmarks share: the base files, the floor, and timed commands."""

import shutil
import subprocess
import sys
import time
import venv
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import duckdb
import psutil

from etl import sample
from warehouse.sql import listed, literal

ROOT = Path(__file__).parent.parent
FIRST_RELEASE = "88a681e"
BASE_DATASETS = ("orders", "order_lines", "order_events")
FLOOR = """
import sys, duckdb
database = duckdb.connect(sys.argv[1])
for number, path in enumerate(sys.argv[2:]):
    database.execute(f"create table t{number} as from read_csv(?)", [path])
database.execute("checkpoint")
"""


@dataclass(frozen=True)
class Cost:
    seconds: float = 0
    peak_gib: float = 0

    def __add__(self, other: "Cost") -> "Cost":
        return Cost(self.seconds + other.seconds, max(self.peak_gib, other.peak_gib))

    def __str__(self) -> str:
        return f"{self.seconds:.1f} s, {self.peak_gib:.1f} GiB"


@dataclass
class Bench:
    folder: Path
    orders: int
    public_data: Path

    @cached_property
    def sample(self) -> Path:
        """Written by a process of its own, so that this one stays small."""
        measure(
            command(self.folder, "demo", "--orders", self.orders, "--out", self.folder / "sample")
        )
        return self.folder / "sample"

    @property
    def files(self) -> list[Path]:
        return [self.sample / f"{name}.csv" for name in BASE_DATASETS]

    @cached_property
    def floor(self) -> float:
        """The median of three loads of the base files into a DuckDB file."""
        runs = []
        for _ in range(3):
            runs.append(
                measure([sys.executable, "-c", FLOOR, self.folder / "floor.db", *self.files])
            )
            (self.folder / "floor.db").unlink()
        return sorted(run.seconds for run in runs)[1]

    @cached_property
    def base(self) -> tuple[Path, Cost, Cost]:
        """A workspace with the base files, and the median of three costs to add and refresh."""
        home, runs = self.folder / "base", []
        for _ in range(3):
            shutil.rmtree(home, ignore_errors=True)
            runs.append((add(home, self.files), orderlens(home, "refresh")))
        return home, *sorted(runs, key=lambda run: (run[0] + run[1]).seconds)[1]

    @cached_property
    def first_release(self) -> Path:
        """Its source, from this checkout's history."""
        archive = self.folder / "first-release.zip"
        subprocess.run(["git", "-C", ROOT, "archive", "-o", archive, FIRST_RELEASE], check=True)
        shutil.unpack_archive(archive, archive.with_suffix(""))
        return archive.with_suffix("")

    def copy_of_base(self, name: str) -> Path:
        return Path(shutil.copytree(self.base[0], self.folder / name))

    def small_sample(self, orders: int) -> list[Path]:
        return sample.write(self.folder / f"sample-{orders}", orders)

    def has_public(self, name: str) -> bool:
        if not (self.public_data / name).is_dir():
            print(f"Skipped: there is no folder {self.public_data / name}.")
        return (self.public_data / name).is_dir()


def command(home: Path, *arguments: object, program: Path = ROOT) -> list[object]:
    return [sys.executable, program / "cli.py", "--home", home, *arguments]


def orderlens(home: Path, *arguments: object, program: Path = ROOT) -> Cost:
    return measure(command(home, *arguments, program=program))


def add(home: Path, files: Sequence[Path], *options: str, program: Path = ROOT) -> Cost:
    return sum((orderlens(home, "add", path, *options, program=program) for path in files), Cost())


def rewritten(bench: Bench, source: Path, changes: dict[str, str], where: str = "true") -> Path:
    target = bench.folder / f"changed-{source.name}"
    rows = duckdb.connect().sql(
        f"from read_csv({literal(source)}, all_varchar = true) where {where}"
    )
    columns = listed(f"{changes.get(name, name)} as {name}" for name in rows.columns)
    rows.project(columns).query("changed", f"copy changed to {literal(target)}")
    return target


def size_of(folder: Path) -> int:
    return sum(path.stat().st_size for path in folder.rglob("*") if path.is_file())


def measure(arguments: Sequence[object]) -> Cost:
    """Wall time from start to exit, and the most memory seen resident, with its children's."""
    started, peak = time.perf_counter(), 0
    with subprocess.Popen(list(map(str, arguments)), stdout=subprocess.DEVNULL) as process:
        watched = psutil.Process(process.pid)
        while process.poll() is None:
            with suppress(psutil.Error):
                family = [watched, *watched.children(recursive=True)]
                peak = max(peak, sum(each.memory_info().rss for each in family))
            time.sleep(0.03)
    if process.returncode:
        raise SystemExit(f"Failed: {arguments}")
    return Cost(time.perf_counter() - started, peak / 1024**3)


def timed(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def verdict(what: str, value: float, limit: float, is_floor: bool = False) -> None:
    is_met = value >= limit if is_floor else value <= limit
    bound = "at least" if is_floor else "at most"
    print(f"{what}: {value:.3g} ({bound} {limit:g}: {'met' if is_met else 'MISSED'})", flush=True)


def rivals_python() -> Path:
    """An environment with the libraries that Orderlens is compared with, made on first use."""
    folder = ROOT / ".venv" / "rivals"
    python = folder / ("Scripts/python.exe" if sys.platform == "win32" else "bin/python")
    if not (folder / "ready").exists():
        venv.create(folder, with_pip=True)
        wanted = Path(__file__).with_name("requirements.txt")
        subprocess.run([python, "-m", "pip", "install", "--quiet", "-r", wanted], check=True)
        (folder / "ready").touch()
    return python
