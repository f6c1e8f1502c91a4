"""What models read that no model makes: the merged datasets, the settings and the clock."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from datetime import datetime
from functools import cache, partial

from etl import fixed_inputs
from etl.build.import_warnings import ImportWarnings
from etl.store import import_stats, merge, merge_columns, return_orders, saved_sources
from etl.store.log import Log
from etl.store.merge_rules.fields import kept_by
from etl.store.merged_in_partitions import MergedInPartitions
from etl.store.missing_orders import Fate, MissingOrders
from etl.store.order_keys import OF_ORDERS, Keys
from etl.store.records import Import
from warehouse import annotation_rows, purchase_rows, sql, sql_files
from warehouse.catalogue.datasets import BESIDE_ORDERS, MERGED
from workspace.directions import Direction
from workspace.fingerprints import fingerprint_of
from workspace.settings import Settings

# The lists that name and describe the orders of both directions.
SHARED_LISTS = ("clients", "sites", "products", "suppliers")


@dataclass(frozen=True)
class Table:
    # Changes whenever its rows may have.
    fingerprint: str
    # Gives its SQL, and may have work to do first.
    query: Callable[[], str]
    reads: tuple[str, ...] = ()


@dataclass
class Inputs:
    whole: dict[str, Table]
    # For each partition, what it sees in place of the whole.
    partitions: list[dict[str, Table]]
    # Whether each merged dataset, by its table's name, has any import, and so for `TABLE.FIELD`.
    has_rows: dict[str, bool] = field(default_factory=dict)
    # Each dataset's custom columns. Nothing else in the data changes a model's columns.
    custom_columns: dict[str, list[str]] = field(default_factory=dict)


def tables(
    connection: sql.Connection,
    log: Log,
    config: Settings,
    as_of: datetime | None,
    direction: Direction = Direction.OUTBOUND,
) -> Inputs:
    """Returns every table that the models of one direction read.

    A dataset without imports in that direction is an empty table.
    """
    imports = [record for record in log.imports() if record.direction is direction]
    keys = Keys.of(log, imports, direction)
    sync_states, active = (
        saved_sources.sync_states(log.workspace),
        saved_sources.active_sync_states(log.workspace),
    )
    fixed = fixed_inputs.queries(config.facing(direction), as_of, sync_states, active, direction)
    whole = {name: _fixed(query) for name, query in fixed.items()}
    # Only views read the annotations, and the gateway gives them the real ones.
    whole |= {name: _fixed(query) for name, query in annotation_rows.tables().items()}
    whole |= _purchases(log, direction)
    all_keys = fingerprint_of([keys.fingerprint(partition) for partition in keys.partitions])
    whole["src_order_keys"] = Table(all_keys, partial(keys.rows, keys.partitions))
    partitions = [
        {"src_order_keys": Table(keys.fingerprint(partition), partial(keys.rows, [partition]))}
        for partition in keys.partitions
    ]
    has_rows = {"src_order_keys": any(each.tables.keys() & OF_ORDERS for each in imports)}
    has_rows[sql_files.INBOUND] = direction is Direction.INBOUND
    custom_columns = {}
    for name, dataset in MERGED.items():
        seen = log.imports() if name in SHARED_LISTS else imports
        merged = merge.table(log, seen, dataset, config.zone, direction, keys)
        has_rows[f"src_{name}"] = bool(merged.steps.records)
        mapped = {each for record in merged.steps.records for each in record.tables[name]}
        has_rows |= {f"src_{name}.{each}": each in mapped for each in dataset.fields}
        custom_columns[name] = sorted(kept_by(merged.steps.records, name))
        whole[f"src_{name}"] = Table(merged.fingerprint(), cache(partial(merged.query, connection)))
        if isinstance(merged, MergedInPartitions):
            for partition in keys.partitions:
                query = cache(partial(merged.query, connection, [partition]))
                partitions[partition][f"src_{name}"] = Table(merged.fingerprint([partition]), query)
    has_rows[sql_files.OWN_AMOUNTS] = any(record.reading.amounts for record in imports)
    missing = MissingOrders(connection, log, imports)
    whole["src_vanished_orders"] = _fixed(import_stats.NO_ORDERS)
    if missing.exist:
        unsure = missing.whole_orders(Fate.UNSURE)
        whole["src_vanished_orders"] = Table(
            str(_contents(connection, keys, unsure)), lambda: unsure
        )
        _leave_out_deleted(connection, keys, missing, Inputs(whole, partitions))

    with_stages = [each for each in import_stats.imports_of(log) if each.direction is direction]
    layout_of = log.layout_numbers()
    stats = cache(partial(import_stats.recorded, connection, log, config.zone))
    whole["src_imports"] = _imports(with_stages, layout_of, stats)
    for partition in keys.partitions:
        touching = [
            each for each in with_stages if partition in keys.placements[each.import_id].partitions
        ]
        partitions[partition]["src_imports"] = _imports(touching, layout_of, stats)
    if positions := return_orders.files_of_lines(connection, log, imports):
        _leave_out_return_orders(connection, log, keys, positions, Inputs(whole, partitions))
    lists = [each for each in import_stats.open_lists(log) if each.direction is direction]
    whole["src_listed_items"] = Table(
        fingerprint_of([record.identity for record in lists]),
        cache(partial(import_stats.listed_items, connection, log, lists)),
    )
    has_rows |= {"src_listed_items": bool(lists), "src_vanished_orders": missing.exist}
    return Inputs(whole, partitions, has_rows, custom_columns)


def _purchases(log: Log, direction: Direction) -> dict[str, Table]:
    """The purchase orders that were placed here, and every list that may have told of them."""
    place, is_outbound = (log.workspace, log.is_sample), direction is Direction.OUTBOUND
    found = {
        table.name: Table(fingerprint_of(table.version(*place)), partial(table.as_sql, *place))
        if is_outbound
        else _fixed(table.no_rows)
        for table in purchase_rows.BUILT_FROM
    }
    incoming = MERGED["incoming_stock"]
    has_orders = is_outbound and purchase_rows.PURCHASE_ORDERS.version(*place)
    lists = [each for each in log.imports() if has_orders and incoming.name in each.tables]

    def rows_of(record: Import) -> str:
        return merge_columns.widened(incoming, log.rows(record, incoming.name), record)

    found["src_past_lists"] = Table(
        fingerprint_of([record.identity for record in lists]),
        lambda: " union all ".join([merge_columns.no_rows(incoming), *map(rows_of, lists)]),
    )
    return found


def _leave_out_deleted(
    connection: sql.Connection, keys: Keys, missing: MissingOrders, inputs: Inputs
) -> None:
    """Takes deleted orders out of the inputs.

    Only the partitions that hold a deleted order change.
    """
    # Most of the datasets lose the same orders.
    contents_of = cache(partial(_contents, connection, keys))
    for dataset in MERGED.keys() & OF_ORDERS:
        name = f"src_{dataset}"
        for condition, orders in missing.deleted_rows(MERGED[dataset]).items():
            contents = contents_of(orders)
            if contents:
                inputs.whole[name] = _without(inputs.whole[name], condition, orders, contents)
            for partition, content in contents.items():
                seen = inputs.partitions[partition]
                seen[name] = _without(seen[name], condition, orders, content)
    # Returns and charges lie in no partition, and their orders may have no key.
    for dataset in BESIDE_ORDERS:
        name = f"src_{dataset}"
        for condition, orders in missing.deleted_rows(MERGED[dataset]).items():
            query = f"select bit_xor(hash(company_id, order_id)) from ({orders})"
            if content := sql.value(connection, query):
                inputs.whole[name] = _without(inputs.whole[name], condition, orders, content)


def _leave_out_return_orders(
    connection: sql.Connection, log: Log, keys: Keys, positions: list[int], inputs: Inputs
) -> None:
    """Takes the orders whose lines are all returns out of the inputs, and dates their returns."""
    returns, orders = inputs.whole["src_returns"], inputs.whole["src_orders"]
    imports, all_lines = inputs.whole["src_imports"], inputs.whole["src_order_lines"]
    start = return_orders.start_of_lines(connection, all_lines.query(), orders.query())

    def among(seen: dict[str, Table]) -> str:
        lines, heads = seen["src_order_lines"].query(), seen["src_orders"].query()
        return return_orders.numbers(returns.query(), lines, heads, positions, start)

    everywhere = among(inputs.whole)
    if not (contents := _contents(connection, keys, everywhere)):
        return
    scopes = [(inputs.partitions[partition], content) for partition, content in contents.items()]
    for seen, content in [(inputs.whole, contents), *scopes]:
        for name in ("src_orders", "src_order_events"):
            seen[name] = _without(seen[name], "true", among(seen), content)
    inputs.whole["src_returns"] = Table(
        fingerprint_of(returns.fingerprint, orders.fingerprint, contents),
        lambda: return_orders.completed(returns.query(), orders.query(), everywhere),
    )
    # The orders at the ends of the imports give Now, which no return may move.
    inputs.whole["src_imports"] = Table(
        fingerprint_of(imports.fingerprint, contents),
        cache(lambda: import_stats.without_ends(connection, log, imports.query(), everywhere)),
    )


def _contents(connection: sql.Connection, keys: Keys, orders: str) -> dict[int, int]:
    """For each partition that holds some of these orders, a number that stands for them."""
    query = f"""select partition_no, bit_xor(hash(company_id, order_id))
        from ({keys.rows(keys.partitions)})
        semi join ({orders}) using (company_id, order_id) group by all order by all"""
    return dict(connection.execute(query).fetchall())


def _without(table: Table, condition: str, orders: str, content: object) -> Table:
    def query() -> str:
        is_deleted = f"""exists (from ({orders}) as deleted
            where kept.company_id = deleted.company_id and kept.order_id = deleted.order_id)"""
        return f"from ({table.query()}) as kept where not ({is_deleted} and {condition})"

    return Table(fingerprint_of(table.fingerprint, content), query)


def _imports(
    records: list[Import], layout_of: Mapping[int, int], stats: Callable[[], str]
) -> Table:
    numbering = import_stats.numbering(records, layout_of)
    return Table(
        fingerprint_of(import_stats.VERSION, numbering, [record.identity for record in records]),
        lambda: f"from ({numbering}) inner join ({stats()}) using (import_id)",
    )


def skipped_imports(warnings: ImportWarnings, direction: Direction) -> dict[str, Table]:
    rows = [
        f"({sql.literal(record.file)}, {record.rows + record.skipped_rows}, {missing})"
        for record, missing in warnings.skipped(direction)
    ]
    values = sql.listed(["('', 0, 0)", *rows])
    query = f"from (values {values}) as imports (file, all_rows, missing_rows)"
    return {"skipped_imports": _fixed(query)}


def _fixed(query: str) -> Table:
    return Table(query, lambda: query)
