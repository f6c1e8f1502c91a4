"""Gives each order a key when an import first holds it. A part is a run of these keys.

So new orders join the last part, and an import changes only the parts of the orders that it holds.
The keys are a cache, named by the imports up to theirs: a removal gives later orders other keys.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from pydantic import BaseModel, TypeAdapter

from etl.store.log import Log, Tables
from etl.store.records import Import
from warehouse import sql
from warehouse.catalogue.datasets import DATASETS, PROMISES, STAGE_TIMES
from workspace import durable
from workspace.fingerprints import fingerprint_of

# Raise this with any change to the numbering, so that nothing cached is used again.
VERSION = 1
OF_ORDERS = [name for name, dataset in DATASETS.items() if "order_id" in dataset.fields]
NO_KEYS = """select null::integer as order_key, null::varchar as company_id,
    null::varchar as order_id where false"""


class _Summary(BaseModel):
    new_orders: int
    parts: list[int]


_SUMMARY_FILE: TypeAdapter[_Summary | None] = TypeAdapter(_Summary | None)


@dataclass(frozen=True)
class Placing:
    """Where an import's orders lie."""

    # Stands for the keys of all its orders.
    name: str
    new_keys: range
    parts: Sequence[int]


@dataclass(frozen=True)
class Keys:
    log: Log
    # By the import's number, oldest first.
    placings: dict[int, Placing]

    @classmethod
    def of(cls, log: Log, imports: Sequence[Import], only_cached: bool = False) -> "Keys":
        """The caller holds the data lock."""
        keys, name, first_key = cls(log, {}), str((VERSION, log.home.part_orders)), 0
        for record in sorted(imports, key=lambda record: record.import_id):
            if record.dataset not in OF_ORDERS:
                continue
            name = fingerprint_of(name, record.identity)
            summary = keys._cached(name)
            if summary is None and only_cached:
                break
            summary = summary or keys._place(record, name, first_key)
            new_keys = range(first_key, first_key + summary.new_orders)
            keys.placings[record.import_id] = Placing(name, new_keys, summary.parts)
            first_key = new_keys.stop
        return keys

    @property
    def parts(self) -> range:
        """Without any order there is still one, so that every model has a file."""
        orders = sum(len(placing.new_keys) for placing in self.placings.values())
        return range(max(orders - 1, 0) // self.log.home.part_orders + 1)

    def fingerprint(self, part: int) -> str:
        return f"{part} of {[placing.name for placing in self._giving([part])][-1:]}"

    def rows(self, parts: Sequence[int]) -> str:
        """SQL for the order_key, company_id, order_id and part_no of the orders in these parts."""
        size, giving = self.log.home.part_orders, self._giving(parts)
        files = [self._path(placing.name, "parquet") for placing in giving]
        first_key, last_key = self._key_span(parts)
        return f"""select *, order_key // {size} as part_no
            from ({sql.read_parquet(*files) if files else NO_KEYS})
            where order_key between {first_key} and {last_key}"""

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
        names = [placing.name for placing in self.placings.values()]
        return {self._path(name, kind) for name in names for kind in ("json", "parquet")}

    def _key_span(self, parts: Sequence[int]) -> tuple[int, int]:
        size = self.log.home.part_orders
        return min(parts) * size, (max(parts) + 1) * size - 1

    def _giving(self, parts: Sequence[int]) -> list[Placing]:
        """Those that gave keys in these parts, or between them."""
        first_key, last_key = self._key_span(parts)
        return [
            each
            for each in self.placings.values()
            if each.new_keys and each.new_keys[0] <= last_key and each.new_keys[-1] >= first_key
        ]

    def _cached(self, name: str) -> _Summary | None:
        summary = durable.read_or(self._path(name, "json"), _SUMMARY_FILE, None)
        if summary and summary.new_orders and not sql.is_whole_parquet(self._path(name, "parquet")):
            return None
        return summary

    def _place(self, record: Import, name: str, first_key: int) -> _Summary:
        home = self.log.home
        with sql.workbench() as (connection, _):
            connection.execute(f"""create table held as
                from ({_orders_in(self.log.tables(record))})
                left join ({self.rows(self.parts)}) using (company_id, order_id)""")
            new_orders, old_parts = sql.row(
                connection, "select count(*) - count(order_key), list(distinct part_no) from held"
            )
            parts = set(old_parts or []) - {None}
            if new_orders:
                # By time, so that a period lies in few parts however the file was sorted.
                numbered = f"""
                    select ({first_key - 1} + row_number() over by_time)::integer as order_key,
                        company_id, order_id
                    from held where held.order_key is null
                    window by_time as (order by first_time, company_id, order_id)
                    order by order_key"""
                sql.publish_parquet(connection, numbered, self._path(name, "parquet"), home)
                last_key = first_key + new_orders - 1
                parts |= set(range(first_key // home.part_orders, last_key // home.part_orders + 1))
        summary = _Summary(new_orders=new_orders, parts=sorted(parts))
        durable.write_text(self._path(name, "json"), summary.model_dump_json())
        return summary

    def _path(self, name: str, kind: str) -> Path:
        return self.log.home.folder("merged") / f"keys-{name}.{kind}"


def _orders_in(tables: Tables) -> str:
    selects = []
    for fields, rows in tables.values():
        times = [f"{name}.wall" for name in (*STAGE_TIMES, "event_ts", *PROMISES) if name in fields]
        first_time = f"coalesce({sql.listed([*times, 'null::timestamp'])})"
        selects.append(f"select company_id, order_id, {first_time} as first_time from ({rows})")
    return f"""select company_id, order_id, min(first_time) as first_time
        from ({" union all ".join(selects)}) group by all"""
