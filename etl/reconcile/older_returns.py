"""Says so when a file of returns is an older export, which leaves stored returns as they are."""

from etl.problems import WarningKind
from etl.reconcile.batch import Batch
from etl.store.merge_rules import returns
from warehouse import sql
from warehouse.catalogue.datasets import RETURNS
from workspace.plurals import counted


def warn(batch: Batch) -> None:
    if batch.dataset.name != RETURNS or not batch.holds(RETURNS):
        return
    rows = returns.outdated(batch.old(RETURNS), batch.new(RETURNS), batch.record, batch.others)
    if count := sql.value(batch.connection, f"select count(*) from ({rows})"):
        batch.record.warn(
            WarningKind.OLDER_EXPORT,
            "Its dates show it to be an older export than a stored one. Stored values stay in "
            f"{counted(count, 'row')}, and the rest goes in. If this file is the right one, "
            "remove the other import.",
        )
