"""Gives each order a key when an import first holds it. A partition is a run of these keys.

So new orders join the last partition, and an import changes only the partitions of the orders that
it holds. The keys are a cache, named by the imports up to theirs: a removal gives later orders
other keys. Each direction has keys of its own.
"""

from collections.abc import Sequence
from functools import cached_property, lru_cache
from pathlib import Path
from typing import NamedTuple

from pydantic import TypeAdapter, ValidationError

from etl.store.log import Log, Tables
from etl.store.records import Import
from etl.store.returns_among_orders import without_returns
from warehouse import sql
from warehouse.catalogue.datasets import BESIDE_ORDERS, DATASETS, MERGED, PROMISES, STAGE_TIMES
from workspace import durable
from workspace.directions import Direction
from workspace.fingerprints import running_fingerprints

# Raise this with any change to the numbering, so that nothing cached is used again.
VERSION = 3
OF_ORDERS = [
    name
    for name, each in (DATASETS | MERGED).items()
    if "order_id" in each.fields and name not in BESIDE_ORDERS
]
NO_KEYS = """select null::integer as order_key, null::varchar as company_id,
    null::varchar as order_id where false"""


class Placement(NamedTuple):
    """Where an import's orders lie."""

    # Stands for the keys of all its orders.
    name: str
    # The keys that it gave run from the first up to, but not including, the second.
    first_key: int
    end_key: int
    partitions: list[int]


_PLACINGS = TypeAdapter(list[Placement])


class Keys:
    def __init__(self, log: Log, direction: Direction, placements: dict[int, Placement]) -> None:
        self.log, self.direction = log, direction
        # By the import's number, oldest first.
        self.placements = placements

    @classmethod
    def of(
        cls,
        log: Log,
        imports: Sequence[Import],
        direction: Direction = Direction.OUTBOUND,
        only_cached: bool = False,
    ) -> "Keys":
        """The keys of these imports' orders in one direction. The caller holds the data lock."""
        records = [
            each for each in imports if each.dataset in OF_ORDERS and each.direction is direction
        ]
        records.sort(key=lambda record: record.import_id)
        start = str((VERSION, log.workspace.partition_orders))
        names = running_fingerprints(start, tuple(record.identity for record in records))[1:]
        cached = {
            record.import_id: placement
            for record, name, placement in zip(
                records, names, _cached_placements(log, direction), strict=False
            )
            if placement.name == name
        }
        keys = cls(log, direction, cached)
        if only_cached:
            return keys
        if not all(map(sql.is_whole_parquet, keys._files.values())):
            keys = cls(log, direction, {})
        done = len(keys.placements)
        return keys._with(records[done:], names[done:]) if records[done:] else keys

    @property
    def partitions(self) -> range:
        """The numbers of all partitions.

        Without any order there is still one, so that every model has a file.
        """
        return range(max(self._end_key - 1, 0) // self.log.workspace.partition_orders + 1)

    def fingerprint(self, partition: int) -> str:
        return self._files[partition].name if self._files else "no orders"

    def rows(self, partitions: Sequence[int]) -> str:
        """SQL for order_key, company_id, order_id and partition_no in these partitions."""
        files = [self._files[partition] for partition in partitions if partition in self._files]
        return self._with_partitions(sql.read_parquet(*files) if files else NO_KEYS)

    def partitions_with(self, connection: sql.Connection, rows: str) -> Sequence[int]:
        """The partitions in which the orders of these rows may lie."""
        if len(self.partitions) == 1:
            return self.partitions
        found: list[int] | None = sql.value(
            connection,
            f"""select list(distinct partition_no order by partition_no)
                from ({self.rows(self.partitions)})
            semi join ({rows}) using (company_id, order_id)""",
        )
        return found or []

    def files_in_use(self) -> set[Path]:
        return {_placements_file(self.log, self.direction), *self._files.values()}

    @property
    def _end_key(self) -> int:
        return next((each.end_key for each in reversed(self.placements.values())), 0)

    @cached_property
    def _files(self) -> dict[int, Path]:
        """Each partition's keys, named by the last import that gave one."""
        names = {
            partition: each.name
            for each in self.placements.values()
            for partition in self._partitions_between(each.first_key, each.end_key)
        }
        folder = self.log.workspace.folder("merged")
        return {
            partition: folder / f"keys-{name}-{partition}.parquet"
            for partition, name in names.items()
        }

    def _partitions_between(self, first_key: int, end_key: int) -> range:
        size = self.log.workspace.partition_orders
        return range(first_key // size, (end_key - 1) // size + 1 if end_key > first_key else 0)

    def _with_partitions(self, keys: str) -> str:
        size = self.log.workspace.partition_orders
        return f"select *, order_key // {size} as partition_no from ({keys})"

    def _with(self, records: Sequence[Import], names: Sequence[str]) -> "Keys":
        """Gives keys to the new orders of further imports, and caches them."""
        placements, end_key = dict(self.placements), self._end_key
        with sql.workbench() as (connection, _):
            connection.execute(f"""create table new_keys as {NO_KEYS};
                create view all_keys as
                {self.rows(self.partitions)} union all {self._with_partitions("from new_keys")}""")
            for record, name in zip(records, names, strict=True):
                placements[record.import_id] = self._place(connection, record, name, end_key)
                end_key = placements[record.import_id].end_key
            keys = Keys(self.log, self.direction, placements)
            for partition in self._partitions_between(self._end_key, end_key):
                first_key, size = (
                    partition * self.log.workspace.partition_orders,
                    self.log.workspace.partition_orders,
                )
                own = f"""select order_key, company_id, order_id from all_keys
                    where order_key >= {first_key} and order_key < {first_key + size}"""
                sql.publish_parquet(connection, own, keys._files[partition], self.log.workspace)
        listed = _PLACINGS.dump_json(list(placements.values()))
        durable.write_text(_placements_file(self.log, self.direction), listed.decode())
        return keys

    def _place(
        self, connection: sql.Connection, record: Import, name: str, first_key: int
    ) -> Placement:
        # By time, so that a period lies in few partitions however the file was sorted.
        new_orders, old_partitions = sql.row(
            connection,
            f"""create or replace table held as
            from ({_orders_in(self.log.tables(record))})
            left join all_keys using (company_id, order_id);

            insert into new_keys
            select {first_key - 1} + row_number() over by_time as new_key, company_id, order_id
            from held where order_key is null
            window by_time as (order by first_time, company_id, order_id)
            order by new_key;

            select count(*) - count(order_key), list(distinct partition_no) from held""",
        )
        end_key = first_key + new_orders
        partitions = {*(old_partitions or []), *self._partitions_between(first_key, end_key)} - {
            None
        }
        return Placement(name, first_key, end_key, sorted(partitions))


def _placements_file(log: Log, direction: Direction) -> Path:
    return log.workspace.folder("merged") / f"keys-{direction}.json"


def _cached_placements(log: Log, direction: Direction) -> list[Placement]:
    try:
        return _parsed(_placements_file(log, direction).read_bytes())
    except (FileNotFoundError, ValidationError):
        return []


@lru_cache(maxsize=2)
def _parsed(text: bytes) -> list[Placement]:
    return _PLACINGS.validate_json(text)


def _orders_in(tables: Tables) -> str:
    selects = []
    for fields, rows in without_returns(tables).values():
        times = [f"{name}.wall" for name in (*STAGE_TIMES, "event_ts", *PROMISES) if name in fields]
        first_time = f"coalesce({sql.listed([*times, 'null::timestamp'])})"
        selects.append(f"select company_id, order_id, {first_time} as first_time from ({rows})")
    return f"""select company_id, order_id, min(first_time) as first_time
        from ({" union all ".join(selects)}) group by all"""
