"""Says so when a file of returns or charges is an older export, which changes no stored row."""

from etl.problems import WarningKind
from etl.reconcile.batch import Batch
from etl.store import merge_rules
from etl.store.merge_rules.dated import DatedRule
from warehouse import sql
from workspace.plurals import counted


def warn(batch: Batch) -> None:
    name, rule = batch.dataset.name, merge_rules.for_dataset(batch.dataset)
    if not (isinstance(rule, DatedRule) and batch.holds(name)):
        return
    rows = rule.outdated(batch.old(name), batch.new(name), batch.record, batch.others)
    if count := sql.value(batch.connection, f"select count(*) from ({rows})"):
        batch.record.warn(
            WarningKind.OLDER_EXPORT,
            "Its dates show it to be an older export than a stored one. Stored values stay in "
            f"{counted(count, 'row')}, and the rest goes in. If this file is the right one, "
            "remove the other import.",
        )
