"""Counts what a file would change, and refuses one whose numbers mean something else."""

from dataclasses import dataclass

from etl.problems import Action, Remedy, WarningKind, refusal
from etl.reconcile.batch import Batch
from etl.store import merge_rules, saved_sources
from etl.store.merge_rules.rule import SAME_ORDER, Rule
from warehouse import sql
from warehouse.catalogue import datasets
from warehouse.catalogue.datasets import POSITION_SQL, LaterFile
from workspace.errors import Refused

ENOUGH_SHARED = 10


def count(batch: Batch, dataset: str) -> tuple[int, int]:
    """How many rows are new, and how many update stored ones."""
    connection, new = batch.connection, batch.new(dataset)
    rows = sql.value(connection, f"select count(*) from ({batch.tables[dataset][1]})")
    if not batch.holds(dataset):
        return rows, 0
    rule = merge_rules.for_dataset(datasets.MERGED[dataset])
    old = batch.related(dataset)
    # A later pull holds only what has changed, so most of its days may well differ.
    if "order_date" in batch.tables[dataset][0] and not batch.pulls:
        _check_order_days(batch, old, new)
    if "sale_id" in batch.fields and not batch.pulls:
        _refuse_other_sales(connection, old, new)
    if batch.pull and rule.dataset.later is LaterFile.REPLACES:
        _refuse_second_source(batch, rule, old, new)
    unseen = sql.value(connection, f"select count(*) from ({rule.unseen(old, new)})")
    return unseen, rows - unseen


def dropped_codes(batch: Batch) -> list[str]:
    """The stored rules that would go, because a file of rules is the whole list."""
    dataset = datasets.get(batch.record.dataset)
    if dataset.later is not LaterFile.IS_THE_LIST:
        return []
    codes: list[str] = sql.value(
        batch.connection,
        f"""select coalesce(list(code order by arrival), []) from ({batch.old(dataset.name)})
        where upper(code) not in (select upper(code) from typed)""",
    )
    return codes


def dropped_commissions(batch: Batch) -> int:
    """How many stored rules would lose their commission to a list without that column."""
    dataset = batch.dataset
    if "commission_pct" not in dataset.fields.keys() - batch.fields:
        return 0
    query = f"select count(commission_pct) from ({batch.old(dataset.name)})"
    return int(sql.value(batch.connection, query))


def _check_order_days(batch: Batch, old: str, new: str) -> None:
    # An order with another client has been asked about.
    pairs = f"""
        select new.order_id as number,
            local_day(old.order_date) <> local_day(new.order_date) as differs
        from ({new}) as new inner join ({old}) as old on {SAME_ORDER}
        where (old.client_id <> new.client_id) is not true"""
    days = _OtherDays.among(batch.connection, pairs)
    if days.are_most:
        raise refusal(
            f"{days.in_words('order')} If this file corrects an earlier import, remove that first.",
            Remedy(Action.SET, "company_id", "to keep them apart"),
        )
    # A later export of a known layout corrects a day; a new kind of file may mean other orders.
    if days.different and not batch.of_its_layout(batch.imports):
        batch.record.warn(
            WarningKind.CHANGES_STORED,
            f"Stored orders that have another order day here: {days.different:,}, such as "
            f"{days.example}. They are taken as the same orders.",
        )


def _refuse_second_source(batch: Batch, rule: Rule, old: str, new: str) -> None:
    """Refuses a pull that counts a position which another source counts too.

    The two would keep replacing each other's figure.
    """
    for name in saved_sources.load(batch.log.workspace).keys() - {batch.record.source}:
        theirs = f"from ({old}) where batch = {sql.literal(f'source {name}')}"
        shared = (
            f"select min(variant_id) from (from ({new}) except all ({rule.unseen(theirs, new)}))"
        )
        if product := sql.value(batch.connection, shared):
            raise Refused(
                f"The source {name} gives {product} for the same place and day, and one would "
                "replace the other. Join them in one query, in which their rows add up."
            )


def _refuse_other_sales(connection: sql.Connection, old: str, new: str) -> None:
    def days(rows: str) -> str:
        return f"""select {POSITION_SQL}, sale_id, min(local_day(sale_date)) as sold_on
            from ({rows}) where sale_id is not null and quantity >= 0 group by all"""

    pairs = f"""
        select sale_id as number, old.sold_on <> new.sold_on as differs
        from ({days(new)}) as new inner join ({days(old)}) as old using ({POSITION_SQL}, sale_id)"""
    found = _OtherDays.among(connection, pairs)
    if found.are_most:
        remedy = Remedy(Action.UNMAP, "sale_id", "if that column only counts the rows")
        raise refusal(found.in_words("sale"), remedy)


@dataclass(frozen=True)
class _OtherDays:
    """Of the numbers that are stored already, those that have another day in the file."""

    shared: int
    different: int
    example: str | None

    @classmethod
    def among(cls, connection: sql.Connection, pairs: str) -> "_OtherDays":
        counts = "count(*), count(*) filter (differs), min(number) filter (differs)"
        return cls(*sql.row(connection, f"select {counts} from ({pairs})"))

    @property
    def are_most(self) -> bool:
        return self.shared >= ENOUGH_SHARED and self.different > self.shared / 2

    def in_words(self, noun: str) -> str:
        return (
            f"{self.different:,} of the {self.shared:,} {noun} numbers that are already stored, "
            f"such as {self.example!r}, have another day here, so these look like other {noun}s "
            "with the same numbers."
        )
