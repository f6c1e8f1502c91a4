"""Each dataset's merged table, made by one step: merged and an import give merged.

A result is cached under the list of imports that made it. So a new import costs one step, however
many came before, and a removal replays the log.
"""

import hashlib
from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from etl import keys
from etl.log import Log
from etl.records import Import
from warehouse import sql
from warehouse.datasets import LINE_FIELDS, LINE_OR_ORDER_FIELDS, PROMISES, Dataset, Later
from workspace import durable

# Beside its fields, a merged table says where some of them came from:
#   NAME_import        the latest import that had a column for the field
#   NAME_lines_import  on an order, the latest file of orders that gave the field line by line
#   first_NAME         a promise as it was first given, and first_NAME_import by which import
TRACKED = (*LINE_OR_ORDER_FIELDS, "units_picked", "size_taxonomy_id")
FIRST_PROMISES = [f"first_{name}{suffix}" for name in PROMISES for suffix in ("", "_import")]
COARSE_KEYS = ("order_id", "snapshot_date", "sale_date", "forecast_date")
# A step either rewrites the table, or leaves a marker that its import only adds rows.
REWRITTEN, APPENDED = ".parquet", ".appended"
MOST_PARTS = 16
SAME_ORDER = "old.company_id = new.company_id and old.order_id = new.order_id"
_CODE = hashlib.sha256(Path(__file__).read_bytes() + Path(keys.__file__).read_bytes()).hexdigest()


@dataclass(frozen=True)
class Merged:
    log: Log
    dataset: Dataset
    records: list[Import]
    zone: str

    @classmethod
    def of(cls, log: Log, imports: list[Import], dataset: Dataset, zone: str) -> "Merged":
        records = [record for record in imports if dataset.name in record.tables]
        return cls(
            log, dataset, records[-1:] if dataset.later is Later.IS_THE_LIST else records, zone
        )

    @cached_property
    def fields(self) -> list[str]:
        is_orders = self.dataset.name == "orders"
        return [name for name in self.dataset.fields if not (is_orders and name in LINE_FIELDS)]

    @property
    def fingerprint(self) -> str:
        return self._path(len(self.records)).stem

    def _path(self, steps: int, suffix: str = REWRITTEN) -> Path:
        made_from = [(r.import_id, r.sha256, r.added_at.isoformat()) for r in self.records[:steps]]
        name = hashlib.sha256(repr((_CODE, self.fields, self.zone, made_from)).encode()).hexdigest()
        return self.log.home.folder("merged") / f"{self.dataset.name}-{name[:24]}{suffix}"

    def _last_rewrite(self) -> int:
        cached = (n for n in range(len(self.records), 1, -1) if sql.is_whole_parquet(self._path(n)))
        return next(cached, 1)

    def files_in_use(self) -> set[Path]:
        start = self._last_rewrite()
        later = range(start + 1, len(self.records) + 1)
        return {self._path(start), *(self._path(step, APPENDED) for step in later)}

    def query(self, connection: sql.Connection) -> str:
        """SQL for the merged table, after taking the steps that are not cached."""
        if not self.records:
            return self.widened("(select 0 as row_no where false)", [])
        start = self._last_rewrite()
        merged = sql.read_parquet(self._path(start)) if start > 1 else self._stored(self.records[0])
        for step, record in enumerate(self.records[start:], start=start + 1):
            new, marker = self._stored(record), self._path(step, APPENDED)
            if marker.exists() or (
                step - start < MOST_PARTS
                and sql.value(connection, f"select not exists ({self.related(merged, new)})")
            ):
                marker.touch()
                merged = f"{merged} union all by name {new}"
                continue
            result = self._step(merged, new, record)
            with self.log.home.scratch() as folder:
                sql.write_parquet(connection, result, folder / "merged.parquet")
                durable.publish(folder / "merged.parquet", self._path(step))
            with suppress(OSError):
                self._path(start).unlink()
            start, merged = step, sql.read_parquet(self._path(step))
        return merged

    def related(self, old: str, new: str) -> str:
        """The old rows that an import could change: those of its orders, or of its days."""
        name = next((n for n in self.dataset.key if n in COARSE_KEYS), self.dataset.key[-1])
        old_key, new_key = (keys.compared(name, side) for side in ("old", "new"))
        return f"""select * from ({old}) as old
            semi join (select distinct {new_key} as shared from ({new}) as new) as new
            on {old_key} is not distinct from shared"""

    def _stored(self, record: Import) -> str:
        rows = self.log.rows(record, self.dataset.name)
        return self.widened(f"({rows})", record.tables[self.dataset.name], record)

    def widened(self, rows: str, mapped: Collection[str], record: Import | None = None) -> str:
        """An import's rows with every column of the merged table."""
        import_id = record.import_id if record else 0
        added_at = f"{sql.literal(record.added_at) if record else 'null'}::timestamptz"
        columns = [
            f"({import_id}::bigint << 32) + row_no as arrival",
            f"{added_at} as first_added_at",
            f"{added_at} as last_added_at",
            f"{sql.literal(record.source_system if record else '')} as source_system",
        ]
        for name in self.fields:
            value = name if name in mapped else f"null::{self.dataset.fields[name].kind.sql_type}"
            columns.append(f"{value} as {name}")
            if name in PROMISES:
                columns.append(f"{value} as first_{name}")
                columns.append(f"if({value} is null, null, {import_id}) as first_{name}_import")
        for column, is_set in self._sources(mapped, record).items():
            columns.append(f"{import_id if is_set else 'null'}::int as {column}")
        return f"select {sql.listed(columns)} from {rows}"

    def _sources(self, mapped: Collection[str], record: Import | None) -> dict[str, bool]:
        """The columns that name an import, and whether this import sets each."""
        sources = {f"{name}_import": name in mapped for name in TRACKED if name in self.fields}
        if self.dataset.name == "orders":
            on_lines = record.tables.get("order_lines", []) if record else []
            sources |= {f"{name}_lines_import": name in on_lines for name in LINE_OR_ORDER_FIELDS}
        return sources

    def overlap(self) -> str:
        """The condition on which a row `new` changes a row `old`."""
        if self.dataset.name == "order_lines":
            return f"{SAME_ORDER} and (old.line_id = new.line_id) is not false"
        if self.dataset.later is Later.REPLACES and "size_taxonomy_id" in self.fields:
            # A total and its sizes are the same stock, so either replaces the other.
            return f"""{self._same_key("size_taxonomy_id")} and (
                old.size_taxonomy_id is not distinct from new.size_taxonomy_id
                or old.size_taxonomy_id_import is null or new.size_taxonomy_id_import is null)"""
        return self._same_key()

    def _same_key(self, without: str = "") -> str:
        fields = [name for name in self.fields if name != without]
        pairs = zip(*(keys.of(self.dataset, side, fields) for side in ("old", "new")), strict=True)
        return " and ".join(f"({old}) is not distinct from ({new})" for old, new in pairs)

    def _step(self, old: str, new: str, record: Import) -> str:
        if self.dataset.later is Later.REPLACES:
            return self._replace(old, new)
        match, mapped = self._same_key(), record.tables[self.dataset.name]
        if self.dataset.name == "order_lines":
            old, new = _without_replaced_lines(old, new), _with_first_promises(old, new)
            match = f"{SAME_ORDER} and old.line_id = new.line_id"
        elif self.dataset.name == "order_events":
            # Of an event that is exported with its number and without, the numbered copy stays.
            same = self._same_key("event_id")
            old, new = (
                _unless_numbered("old", old, "new", new, same),
                _unless_numbered("new", new, "old", old, same),
            )
        first = ["arrival", "first_added_at", "source_system"]
        first += FIRST_PROMISES * (PROMISES[0] in self.fields)
        columns = [f"coalesce(old.{name}, new.{name}) as {name}" for name in first]
        for name in ["last_added_at", *self._sources(mapped, record)]:
            columns.append(f"coalesce(new.{name}, old.{name}) as {name}")
        for name in self.fields:
            latest = f"if(new.arrival is null, old.{name}, new.{name})"
            columns.append(f"{latest if name in mapped else f'old.{name}'} as {name}")
        joined = f"({old}) as old full join ({new}) as new on {match}"
        return f"select {sql.listed(columns)} from {joined}"

    def _replace(self, old: str, new: str) -> str:
        return f"""
            select old.* from ({old}) as old anti join ({new}) as new on {self.overlap()}
            union all by name
            select new.* replace (coalesce(
                (select min(old.first_added_at) from ({old}) as old
                where {self._same_key("size_taxonomy_id")}),
                new.first_added_at) as first_added_at)
            from ({new}) as new"""


def _unless_numbered(side: str, rows: str, other_side: str, others: str, same: str) -> str:
    return f"""
        select * from ({rows}) where event_id is not null
        union all
        select {side}.* from (from ({rows}) where event_id is null) as {side}
        anti join (from ({others}) where event_id is not null) as {other_side} on {same}"""


def _without_replaced_lines(old: str, new: str) -> str:
    """Lines without a number cannot be matched, so the later file's lines replace the order's."""
    return f"""
        select old.* from ({old}) as old anti join (
            select company_id, order_id, count(line_id) as numbered from ({new}) group by all
        ) as new on {SAME_ORDER} and (old.line_id is null or new.numbered = 0)"""


def _with_first_promises(old: str, new: str) -> str:
    """A replaced line without a number hands its first promise on by product."""
    handed_on = sql.listed(f"coalesce(old.{name}, new.{name}) as {name}" for name in FIRST_PROMISES)
    latest = sql.listed(
        f"arg_max({name}, {name.removesuffix('_import')}.wall) as {name}" for name in FIRST_PROMISES
    )
    return f"""
        select new.* replace ({handed_on})
        from ({new}) as new left join (
            select company_id, order_id, variant_id, count(line_id) as numbered, {latest}
            from ({old}) group by all
        ) as old on {SAME_ORDER} and old.variant_id is not distinct from new.variant_id
            and (new.line_id is null or old.numbered = 0)"""
