"""Sample data: a year of a warehouse business, written as ordinary files and added the usual way.

Each dataset has a SQL file of its name. They draw on the tables that the files in `world` make.
"""

import shutil
import tomllib
from datetime import date, datetime
from pathlib import Path
from zoneinfo import ZoneInfo

from etl.add import add
from etl.progress import Progress, unseen
from etl.store.log import Log
from etl.store.records import ImportConfig, Summed
from warehouse import annotation_rows, purchase_rows, sql
from warehouse.catalogue.datasets import DATASETS
from workspace import settings
from workspace.home import Workspace
from workspace.settings import Settings
from workspace.work_folders import WorkFolder

DEFAULT_ORDERS = 20_000
_FOLDER = Path(__file__).parent


def write(
    folder: Path,
    orders: int = DEFAULT_ORDERS,
    seed: int = 1,
    today: date | None = None,
    is_eventful: bool = True,
) -> list[Path]:
    """Writes the sample as a CSV file for each dataset.

    Without `is_eventful` the year is the same all through, and there is nothing to find.
    """
    folder.mkdir(parents=True, exist_ok=True)
    given = {
        "orders": orders,
        "seed": seed,
        "today": today or date.today(),
        "eventful": is_eventful,
    }
    written = []
    with sql.workbench() as (connection, _):
        for name, value in given.items():
            connection.execute(f"set variable {name} = ?", [value])
        for script in sorted((_FOLDER / "world").glob("*.sql")):
            connection.execute(script.read_text(encoding="utf-8"))
        for name in DATASETS:
            if (script := _FOLDER / f"{name}.sql").exists():
                path, query = folder / f"{name}.csv", script.read_text(encoding="utf-8")
                # A small sample may have no charge, and a file without rows cannot be added.
                if sql.value(connection, f"copy ({query}) to {sql.literal(path)}"):
                    written.append(path)
                else:
                    path.unlink()
    return written


def load(
    workspace: Workspace,
    orders: int = DEFAULT_ORDERS,
    seed: int = 1,
    progress: Progress = unseen,
    is_eventful: bool = True,
) -> None:
    """Replaces the sample's log, which appears only once it is whole."""
    today = datetime.now(ZoneInfo(settings.load(workspace).zone)).date()
    with WorkFolder() as folder, workspace.data_lock, workspace.scratch() as scratch:
        progress("Writing the sample", 0)
        files = write(folder, orders, seed, today, is_eventful)
        draft = Log(workspace, scratch / "sample")
        for place, path in enumerate(files):
            progress(f"Adding {path.name}", place / len(files))
            asked = ImportConfig(dataset=path.stem, decimal="point")
            asked.summed = {"Freight": Summed()} if path.stem == "orders" else {}
            add(draft, path, asked, added_by="sample")
        target = Log.sample(workspace).folder
        if target.exists():
            target.rename(scratch / "replaced")
        shutil.move(draft.folder, target)
        annotation_rows.ANNOTATIONS.clear_sample(workspace)
        for table in (*purchase_rows.BUILT_FROM, purchase_rows.DRAFT_EDITS):
            table.clear_sample(workspace)


def with_its_settings(config: Settings) -> Settings:
    """Adds the sample's contracts, reasons and rates to the settings that lack their own.

    They are never saved, as they would then judge real orders.
    """
    own = Settings.model_validate(tomllib.loads((_FOLDER / "settings.toml").read_text("utf-8")))
    lacking = own.model_fields_set - config.model_fields_set
    return config.model_copy(update={name: getattr(own, name) for name in lacking})
