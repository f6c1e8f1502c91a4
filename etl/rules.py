"""Stores an edited list of discount rules, as an import like any other."""

from datetime import datetime
from pathlib import Path

from etl.add import add
from etl.store.log import Log
from etl.store.records import ImportConfig
from warehouse.catalogue.datasets import DATASETS
from warehouse.rules import Rule
from workspace.errors import Refused
from workspace.home import Workspace
from workspace.work_folders import WorkFolder

DATASET = "discount_rules"


def save(workspace: Workspace, rules: list[Rule], edited_from: datetime, by: str) -> None:
    """Stores the rules, unless they have changed since the list was built at `edited_from`."""
    import pyarrow as pa
    from pyarrow import parquet

    for place, rule in enumerate(rules, start=1):
        if not (rule.get("code") and rule.get("channel")):
            raise Refused(f"Rule {place} needs both a code and a channel.")
    schema = pa.schema([(name, pa.string()) for name in DATASETS[DATASET].fields])
    with WorkFolder() as folder, workspace.data_lock:
        log = Log.shown(workspace)
        if any(each.dataset == DATASET and each.added_at > edited_from for each in log.imports()):
            raise Refused(
                "The rules have changed since this list was built. Refresh, then edit them."
            )
        path = Path(folder, "Rule editor")
        parquet.write_table(pa.Table.from_pylist(rules, schema), path)
        add(log, path, ImportConfig(dataset=DATASET), added_by=by)
