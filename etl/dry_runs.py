"""What a file would mean by itself, worked out by the models that a build uses."""

from dataclasses import dataclass, field
from datetime import date
from decimal import Decimal

from etl import fixed_inputs
from etl.intake import order_rows
from etl.reconcile.batch import Batch
from etl.store import import_stats, merge_columns, status_words
from etl.store.returns_among_orders import without_returns
from warehouse import sql, sql_files
from warehouse.catalogue.datasets import CHARGES, MERGED, RETURNS
from warehouse.catalogue.fields import Kind
from warehouse.metrics.service import ORDERS
from workspace.directions import Direction

MOST_WORDS = 60


@dataclass(frozen=True)
class StatusWord:
    word: str
    rows: int
    # A list of the stages setting, a row type, or None.
    meaning: str | None


@dataclass
class DryRunResult:
    """The figures that a file would give by itself. What the file cannot tell is None."""

    is_inbound: bool = False
    orders: int | None = None
    suppliers: int | None = None
    cancelled: int | None = None
    events: int | None = None
    positions: int | None = None
    first_day: date | None = None
    last_day: date | None = None
    judged: int | None = None
    # Orders with a promise, of which nothing says when they were done.
    undated: int | None = None
    promised: int | None = None
    # Whether all promises are of delivery, and whether the file has a date to hold against them.
    is_by_delivery: bool = False
    has_done_date: bool = False
    # Rows that left or arrived on a day before they were ordered.
    backwards: int | None = None
    on_time_pct: float | None = None
    # By currency, which may be unknown.
    revenue: dict[str | None, Decimal] = field(default_factory=dict)
    units: float | None = None
    returned_orders: int | None = None
    returned_units: float | None = None
    units_received: float | None = None
    # Of the orders that charges name, those whose number is stored.
    matched_orders: int | None = None
    # Less reversals, by currency.
    charged: dict[str | None, Decimal] = field(default_factory=dict)
    # The commonest words of each field that holds statuses, states or row types.
    words: dict[str, list[StatusWord]] = field(default_factory=dict)


def run(batch: Batch) -> DryRunResult:
    worded = [name for name in status_words.MEANING_COLUMNS if name in batch.fields]
    found = DryRunResult(words={name: _words(batch, name) for name in worded})
    if codes := batch.rows.row_types:
        field = "stock_status" if "stock_status" in batch.fields else "row_type"
        found.words[field] = [StatusWord(each.word, each.rows, each.meaning) for each in codes]
    if RETURNS in batch.tables:
        _add_returns(found, batch)
    if CHARGES in batch.tables:
        _add_charges(found, batch)
    if batch.dataset.has_stages:
        _add_orders(found, batch)
    elif batch.dataset.units:
        _add_positions(found, batch)
    if batch.dataset.direction is Direction.INBOUND:
        _add_inbound(found, batch)
    return found


def _words(batch: Batch, name: str) -> list[StatusWord]:
    # Of orders and not of their lines, as that is what the user can check.
    count = "count(*)" if name == "state" else "count(distinct (company_id, order_id))"
    counted = f"""select min({name}) as {name}, {count} as rows from typed
        where {name} is not null group by lower({name})"""
    given = status_words.given_meaning(batch.record.reading, name)
    rows = batch.connection.execute(f"""
        select {name}, rows, meaning
        from ({status_words.with_meanings(counted, name, given, batch.config)})
        order by rows desc, {name} limit {MOST_WORDS}""").fetchall()
    return [StatusWord(*row) for row in rows]


def _add_inbound(found: DryRunResult, batch: Batch) -> None:
    suppliers = "count(distinct supplier_id)" if "supplier_id" in batch.fields else "null"
    received = "sum(units_picked)" if "units_picked" in batch.fields else "null"
    found.is_inbound = True
    found.suppliers, found.units_received = sql.row(
        batch.connection, f"select {suppliers}, {received} from typed"
    )
    if "units_ordered" not in batch.fields:
        found.units = None


def _add_positions(found: DryRunResult, batch: Batch) -> None:
    dataset = batch.dataset
    day = next(name for name in dataset.required if dataset.fields[name].kind is Kind.DAY)
    units = dataset.units if dataset.units in batch.fields else "null::double"
    # Counts of several days do not add up, so it is the stock on the last.
    counted = "on_day = last_day" if dataset.is_often_undated else "true"
    found.positions, found.first_day, found.last_day, found.units = sql.row(
        batch.connection,
        f"""select count(distinct (organization_id, variant_id, shop_id)), min(on_day), max(on_day),
            sum({units}) filter ({counted})
        from (select *, local_day({day}) as on_day, max(on_day) over () as last_day from typed)""",
    )


def _add_returns(found: DryRunResult, batch: Batch) -> None:
    found.returned_orders, found.returned_units = sql.row(
        batch.connection,
        f"""select count(distinct (company_id, client_id, order_id)), sum(abs(quantity))
        from ({batch.new(RETURNS)})""",
    )


def _add_charges(found: DryRunResult, batch: Batch) -> None:
    rows = batch.new(CHARGES)
    found.orders, found.first_day, found.last_day = sql.row(
        batch.connection,
        f"""select count(distinct (company_id, client_id, order_id)), min(local_day(charge_date)),
            max(local_day(charge_date)) from ({rows})""",
    )
    stored = batch.old("orders") if batch.holds("orders") else import_stats.NO_ORDERS
    found.matched_orders = sql.value(
        batch.connection,
        f"""select count(distinct (company_id, client_id, order_id)) from ({rows})
        where order_id in (select order_id from ({stored}))""",
    )
    charged = f"""with charges as (
            select *, [company_id, client_id, order_id, upper(currency)] as charged_order
            from ({rows}))
        select upper(currency), sum(counted) from counted_charges('charges')
        group by all order by count(*) desc, 1"""
    found.charged = dict(batch.connection.execute(charged).fetchall())


def _add_orders(found: DryRunResult, batch: Batch) -> None:
    connection, models = batch.connection, _Models(batch)
    if "order_events" in batch.tables:
        models.make("stg_events")
        found.orders, found.events, found.first_day, found.last_day = sql.row(
            connection,
            """select count(distinct (company_id, order_id)), count(*), min(event_day),
                max(event_day) from stg_events""",
        )
        return
    models.make("mart_service")
    totals = """
        select measure(orders), measure(cancelled), measure(judged_orders), measure(on_time_pct),
            count(promise_basis) filter (outcome = 'unknown' and needs_shipping),
            coalesce(min(ordered_on), min(due_date)), coalesce(max(ordered_on), max(due_date)),
            sum(if(quantity_lines > 0, units_ordered, units)) filter (outcome <> 'cancelled'),
            count(promise_basis),
            bool_and(promise_basis = 'delivery') is true
        from mart_service"""
    row = sql.row(connection, ORDERS.expand(totals))
    found.orders, found.cancelled, found.judged, found.on_time_pct, found.undated, *rest = row
    found.first_day, found.last_day, found.units, found.promised, found.is_by_delivery = rest
    found.has_done_date = (
        "delivered_date" if found.is_by_delivery else "ship_date"
    ) in batch.fields
    done = [
        f"local_day({name})" for name in ("ship_date", "delivered_date") if name in batch.fields
    ]
    if done and "order_date" in batch.fields:
        is_backwards = f"least({sql.listed(done)}) < local_day(order_date)"
        found.backwards = sql.value(connection, f"select count(*) from typed where {is_backwards}")
    revenue = """
        select currency, sum(order_value) from mart_service
        where outcome <> 'cancelled' and order_value is not null
        group by currency order by count(*) desc, currency"""
    found.revenue = dict(connection.execute(revenue).fetchall())


class _Models:
    """Makes models in the file's own connection, as if nothing else were stored."""

    def __init__(self, batch: Batch) -> None:
        self._connection = batch.connection
        tables = without_returns(batch.tables)
        if "order_lines" in tables and "orders" not in tables:
            tables = {"orders": order_rows.orders([], batch.record.kept_columns), **tables}
        changes = {"tables": order_rows.fields_of(tables), "position": 1}
        record = batch.record.model_copy(update=changes)
        self._inputs = fixed_inputs.queries(
            batch.config, as_of=None, sync_states={}, active=(), direction=record.direction
        )
        for name, dataset in MERGED.items():
            self._inputs[f"src_{name}"] = (
                merge_columns.widened(dataset, tables[name][1], record)
                if name in tables
                else merge_columns.no_rows(dataset)
            )
        numbering = import_stats.numbering([record], {record.import_id: 1})
        stats = import_stats.query(record, tables)
        self._inputs["src_imports"] = f"from ({numbering}) inner join ({stats}) using (import_id)"
        self._inputs["src_listed_items"] = import_stats.NO_LISTED_ITEMS
        self._inputs["src_vanished_orders"] = import_stats.NO_ORDERS
        of_orders = [f"select company_id, order_id from ({rows})" for _, rows in tables.values()]
        self._inputs["src_order_keys"] = f"""select row_number() over ()::integer as order_key, *
            from (select distinct * from ({" union all ".join(of_orders)}))"""
        self._made: set[str] = set()

    def make(self, name: str) -> None:
        if name in self._made:
            return
        self._made.add(name)
        if name in self._inputs:
            self._create(name, self._inputs[name], is_view=name != "src_imports")
            return
        model = sql_files.models()[name]
        for read in model.reads:
            self.make(read)
        self._create(name, model.text, model.is_view)

    def _create(self, name: str, query: str, is_view: bool) -> None:
        made = f"view {name} with (defer_binding)" if is_view else f"table {name}"
        self._connection.execute(f"create {made} as {query}")
