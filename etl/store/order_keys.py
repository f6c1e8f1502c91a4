"""Gives each order a key when an import first holds it. A part is a run of these keys.

So new orders join the last part, and an import changes only the parts of the orders that it holds.
The keys are a cache, named by the imports up to theirs: a removal gives later orders other keys.
"""

from collections.abc import Sequence
from functools import cached_property, lru_cache
from pathlib import Path
from typing import NamedTuple

from pydantic import TypeAdapter, ValidationError

from etl.store.log import Log, Tables
from etl.store.records import Import
from warehouse import sql
from warehouse.catalogue.datasets import DATASETS, PROMISES, STAGE_TIMES
from workspace import durable
from workspace.fingerprints import running_fingerprints

# Raise this with any change to the numbering, so that nothing cached is used again.
VERSION = 2
OF_ORDERS = [name for name, dataset in DATASETS.items() if "order_id" in dataset.fields]
NO_KEYS = """select null::integer as order_key, null::varchar as company_id,
    null::varchar as order_id where false"""


class Placing(NamedTuple):
    """Where an import's orders lie."""

    # Stands for the keys of all its orders.
    name: str
    # The keys that it gave run from the first up to, but not including, the second.
    first_key: int
    end_key: int
    parts: list[int]


_PLACINGS = TypeAdapter(list[Placing])


class Keys:
    def __init__(self, log: Log, placings: dict[int, Placing]) -> None:
        self.log = log
        # By the import's number, oldest first.
        self.placings = placings

    @classmethod
    def of(cls, log: Log, imports: Sequence[Import], only_cached: bool = False) -> "Keys":
        """The keys of these imports' orders. The caller holds the data lock."""
        records = [record for record in imports if record.dataset in OF_ORDERS]
        records.sort(key=lambda record: record.import_id)
        start = str((VERSION, log.home.part_orders))
        names = running_fingerprints(start, tuple(record.identity for record in records))[1:]
        cached = {
            record.import_id: placing
            for record, name, placing in zip(records, names, _cached_placings(log), strict=False)
            if placing.name == name
        }
        keys = cls(log, cached)
        if only_cached:
            return keys
        if not all(map(sql.is_whole_parquet, keys._files.values())):
            keys = cls(log, {})
        done = len(keys.placings)
        return keys._with(records[done:], names[done:]) if records[done:] else keys

    @property
    def parts(self) -> range:
        """The numbers of all partitions.

        Without any order there is still one, so that every model has a file.
        """
        return range(max(self._end_key - 1, 0) // self.log.home.part_orders + 1)

    def fingerprint(self, part: int) -> str:
        return self._files[part].name if self._files else "no orders"

    def rows(self, parts: Sequence[int]) -> str:
        """SQL for the order_key, company_id, order_id and part_no of the orders in these parts."""
        files = [self._files[part] for part in parts if part in self._files]
        return self._with_parts(sql.read_parquet(*files) if files else NO_KEYS)

    def parts_with(self, connection: sql.Connection, rows: str) -> Sequence[int]:
        """The parts in which the orders of these rows may lie."""
        if len(self.parts) == 1:
            return self.parts
        found: list[int] | None = sql.value(
            connection,
            f"""select list(distinct part_no order by part_no) from ({self.rows(self.parts)})
            semi join ({rows}) using (company_id, order_id)""",
        )
        return found or []

    def files_in_use(self) -> set[Path]:
        return {_placings_file(self.log), *self._files.values()}

    @property
    def _end_key(self) -> int:
        return next((each.end_key for each in reversed(self.placings.values())), 0)

    @cached_property
    def _files(self) -> dict[int, Path]:
        """Each part's keys, named by the last import that gave one."""
        names = {
            part: each.name
            for each in self.placings.values()
            for part in self._parts_between(each.first_key, each.end_key)
        }
        folder = self.log.home.folder("merged")
        return {part: folder / f"keys-{name}-{part}.parquet" for part, name in names.items()}

    def _parts_between(self, first_key: int, end_key: int) -> range:
        size = self.log.home.part_orders
        return range(first_key // size, (end_key - 1) // size + 1 if end_key > first_key else 0)

    def _with_parts(self, keys: str) -> str:
        return f"select *, order_key // {self.log.home.part_orders} as part_no from ({keys})"

    def _with(self, records: Sequence[Import], names: Sequence[str]) -> "Keys":
        """Gives keys to the new orders of further imports, and caches them."""
        placings, end_key = dict(self.placings), self._end_key
        with sql.workbench() as (connection, _):
            connection.execute(f"""create table new_keys as {NO_KEYS};
                create view all_keys as
                {self.rows(self.parts)} union all {self._with_parts("from new_keys")}""")
            for record, name in zip(records, names, strict=True):
                placings[record.import_id] = self._place(connection, record, name, end_key)
                end_key = placings[record.import_id].end_key
            keys = Keys(self.log, placings)
            for part in self._parts_between(self._end_key, end_key):
                first_key, size = part * self.log.home.part_orders, self.log.home.part_orders
                own = f"""select order_key, company_id, order_id from all_keys
                    where order_key >= {first_key} and order_key < {first_key + size}"""
                sql.publish_parquet(connection, own, keys._files[part], self.log.home)
        listed = _PLACINGS.dump_json(list(placings.values()))
        durable.write_text(_placings_file(self.log), listed.decode())
        return keys

    def _place(
        self, connection: sql.Connection, record: Import, name: str, first_key: int
    ) -> Placing:
        # By time, so that a period lies in few parts however the file was sorted.
        new_orders, old_parts = sql.row(
            connection,
            f"""create or replace table held as
            from ({_orders_in(self.log.tables(record))})
            left join all_keys using (company_id, order_id);

            insert into new_keys
            select {first_key - 1} + row_number() over by_time as new_key, company_id, order_id
            from held where order_key is null
            window by_time as (order by first_time, company_id, order_id)
            order by new_key;

            select count(*) - count(order_key), list(distinct part_no) from held""",
        )
        end_key = first_key + new_orders
        parts = {*(old_parts or []), *self._parts_between(first_key, end_key)} - {None}
        return Placing(name, first_key, end_key, sorted(parts))


def _placings_file(log: Log) -> Path:
    return log.home.folder("merged") / "keys.json"


def _cached_placings(log: Log) -> list[Placing]:
    try:
        return _parsed(_placings_file(log).read_bytes())
    except (FileNotFoundError, ValidationError):
        return []


@lru_cache(maxsize=2)
def _parsed(text: bytes) -> list[Placing]:
    return _PLACINGS.validate_json(text)


def _orders_in(tables: Tables) -> str:
    selects = []
    for fields, rows in tables.values():
        times = [f"{name}.wall" for name in (*STAGE_TIMES, "event_ts", *PROMISES) if name in fields]
        first_time = f"coalesce({sql.listed([*times, 'null::timestamp'])})"
        selects.append(f"select company_id, order_id, {first_time} as first_time from ({rows})")
    return f"""select company_id, order_id, min(first_time) as first_time
        from ({" union all ".join(selects)}) group by all"""
