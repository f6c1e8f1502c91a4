"""Every model keeps what its file declares. New models are found by themselves."""

import re
from contextlib import contextmanager
from datetime import date, timedelta
from functools import cache

import pytest

from etl import sample
from etl.build import building, inputs
from etl.build.runner import Runner
from etl.store.records import Summed
from tests import databases
from tests.workspaces import lines
from warehouse import annotation_rows, reports, sql, sql_files
from warehouse.metrics.dimensions import DIMENSIONS
from workspace import settings
from workspace.directions import Direction

MODELS = sql_files.models()
# Each layer may read itself and those before it.
LAYERS = [
    {"settings"},
    {"staging"},
    {"orders", "history", "discounts", "stock"},
    {"marts"},
    {"exports"},
]
OPEN_LIST = "company_id,order_id,order_status,order_date,promised_date\n"
# What the sample lacks, so that no model is empty.
MORE_FILES = [
    "order_id,client_id,order_date\nno promise,C01,2026-03-02\nundated,C01,\nstray,C01,1926-03-02",
    "order_id,variant_id,order_status,status_date\ndated,FREIGHT,Shipped,2026-03-02",
    lines(
        "order_id,event_ts,state,lifecycle",
        [
            (f"begun {n}", "2026-03-02", "Pick", end)
            for n in range(6)
            for end in ("start", "complete")
        ],
    ),
    lines(
        "order_id,started_at,event_ts,state,user_id",
        [
            (f"at once {n}", "2026-03-02 09:00", "2026-03-02 10:00", "Check", "Kim")
            for n in range(2)
        ],
    ),
    "order_id,code\nSO-100001,SPRING",
    "organization_id,variant_id,gross_margin_pct\nO,V,40",
    "organization_id,supplier_id,lead_time_days\nO,S,7",
    "organization_id,variant_id,sells_like\nC01,new,SKU-001",
    OPEN_LIST + "lists,1,Open,2026-03-01,2026-03-02\nlists,2,Open,2026-03-02,2026-03-25",
]
ZONED_LINES = lines(
    "order_id,line_id,promised_date,zone",
    [(f"zoned {n // 2}", n, f"2026-03-0{1 + n % 2}", f"z{n % 3}") for n in range(12)],
)
RECEIPTS = lines(
    "order_id,variant_id,units_received,delivered_date,put_away_at",
    [(f"PO-{4595 + n}", "V", 5, "2026-03-02", "2026-03-03") for n in range(9)],
)
SALES_WITH_A_GAP = lines(
    "organization_id,variant_id,sale_date,quantity",
    [("O", "V", date(2026, 3, 16) - timedelta(7 * n), 9) for n in range(70) if n not in (5, 6)]
    + [("O", "V", date(2026, 2, 23), 900)]
    + [("O", "gone", date(2026, 1, 5) - timedelta(7 * n), 9) for n in range(9)],
)
EMPTY_SHELF = "organization_id,variant_id,snapshot_date,current_stock_qty\nO,gone,2026-02-20,0"
COUNTS_WITHOUT_ZEROS = """
    organization_id,variant_id,snapshot_date,current_stock_qty
    O,V,2026-03-01,1
    O,W,2026-03-20,1"""
COUNT_WITH_AISLE = "variant_id,snapshot_date,current_stock_qty,aisle\nV,2026-03-20,1,7"
PULLED_ORDERS = """create table sent (order_id, client_id, order_date, ship_date);
    insert into sent values
        ('pulled', 'DB', '2026-03-01', '2026-03-02'), ('vanished', 'DB', '2026-03-05', null)"""


def fill(workspace):
    workspace.set(sla=[{"ship_within_days": 1}], system_users=["*a*"], stock={"hubs": ["Depot"]})
    workspace.set(target=[{"measure": "put_away_pct", "target_pct": 90, "within_hours": 24}])
    workspace.set(terms=[{"fine_pct": 3}], reason=[{"name": "Hold", "when_state": "Credit Hold"}])
    for file in [*sample.write(workspace.folder, 3000, today=date(2026, 3, 20)), *MORE_FILES]:
        workspace.add(file)
    workspace.add("order_id,Fee\nSO-100001,2\nSO-100002,3", summed={"Fee": Summed()})
    workspace.add(
        OPEN_LIST + "lists,2,Open,2026-03-02,2026-03-25", answers={"missing_orders": "finished"}
    )
    workspace.add(ZONED_LINES, "orders", kept={"zone": ""})
    workspace.add(RECEIPTS, "inbound")
    workspace.add(SALES_WITH_A_GAP)
    workspace.add(EMPTY_SHELF)
    workspace.add(COUNTS_WITHOUT_ZEROS)
    workspace.add(COUNT_WITH_AISLE, kept={"aisle": ""})
    with databases.made("sqlite", workspace) as database:
        database.run(PULLED_ORDERS)
        database.source("select * from sent")
        database.run("delete from sent where ship_date is null")
    workspace.refresh()
    workspace.run("purchase", "place", "--supplier", "Oakline", "--organization", "C01")
    ordered = workspace.total("purchase_lines")["variant_id"]
    own = f"C01,{ordered},Lille"
    position = "organization_id,variant_id,shop_id"
    workspace.add(
        f"{position},expected_date,quantity,po_id\n{own},2026-04-01,1,OL-0001", "incoming_stock"
    )
    workspace.add(f"{position},snapshot_date,current_stock_qty\n{own},2026-03-21,1")
    workspace.refresh()
    workspace.run("note", *(f"SO-{100001 + n}" for n in range(12)), "--reason", "Hold")


@contextmanager
def built_in(workspace, direction):
    """A connection in which every model and source is a view."""
    config = settings.load(workspace.home)
    with sql.workbench() as (connection, folder):
        given = inputs.tables(connection, workspace.log, config, None, direction)
        stored = annotation_rows.ANNOTATIONS.snapshot(workspace.home, is_sample=False).rows(
            connection
        )
        sql.write_parquet(connection, stored, folder / "noted.parquet")
        noted = sql.read_parquet(folder / "noted.parquet")
        given.whole |= {
            name: inputs.Table(rows, rows.strip)
            for name, rows in annotation_rows.tables(noted).items()
        }
        with Runner.started(workspace.home, "UTC", given) as runner:
            ready = building.HANDED_OVER if direction is Direction.OUTBOUND else []
            for name in ready:
                runner.take_over(name, workspace.gateway().published.files[name][0])
            runner.run(model for model in MODELS.values() if model.name not in ready)
        for name, table in runner.whole.items():
            connection.execute(f"create view {name} with (defer_binding) as {table.query()}")
        yield connection


@pytest.fixture(scope="module")
def built(made_once):
    with built_in(made_once("every_model", fill), Direction.OUTBOUND) as connection:
        yield connection


@pytest.fixture(scope="module")
def built_inbound(made_once):
    with built_in(made_once("every_model", fill), Direction.INBOUND) as connection:
        yield connection


@pytest.fixture
def with_rows(request, name):
    """The build in which this model has rows."""
    is_inbound = MODELS[name].needs in ([sql_files.INBOUND], ["src_receipts"])
    return request.getfixturevalue("built_inbound" if is_inbound else "built")


@pytest.mark.parametrize("name", MODELS)
def test_a_models_key_is_unique(with_rows, name):
    built, key = with_rows, MODELS[name].key
    rows = sql.value(built, f"select count(*) from {name}")
    if key == ["one row"]:
        assert rows == 1
    elif key == ["none"]:
        assert rows > 0
    else:
        keys = sql.value(
            built, f"select count(*) from (select distinct {sql.listed(key)} from {name})"
        )
        assert rows == keys > 0


def of_some_orders(connection, table):
    """Every third order's rows. Whole clients are left out too."""
    columns = connection.sql(f"from {table}").columns
    some = "(from stg_order_keys where order_key % 3 = 0 and client_id <> 'C03')"
    if "order_key" in columns:
        return f"from main.{table} semi join {some} using (order_key)"
    if "order_id" in columns:
        return f"from main.{table} semi join {some} using (company_id, order_id)"
    return f"from main.{table}"


@pytest.mark.parametrize("name", [name for name, model in MODELS.items() if model.is_per_order])
def test_a_per_order_model_gives_the_same_rows_without_the_other_orders(with_rows, name):
    built, model = with_rows, MODELS[name]
    for read in model.reads:
        built.execute(f"create or replace temp table part_{read} as {of_some_orders(built, read)}")
    partitions = sql.listed(f"{read} as (from part_{read})" for read in model.reads)

    def rows(query):
        table = built.sql(query)
        # Sums of floats differ in their last digits with the order in which they are added.
        texts = [
            f'round("{column}", 6)' if kind.id == "double" else f'"{column}"::varchar'
            for column, kind in zip(table.columns, table.types, strict=True)
        ]
        return sorted(map(str, table.project(sql.listed(texts)).fetchall()))

    alone = rows(f"with {partitions} from ({model.text})")
    beside_the_others = rows(of_some_orders(built, name))
    if {"order_key", "order_id"}.isdisjoint(built.sql(f"from {name}").columns):
        assert set() < set(alone) < set(beside_the_others)
    else:
        assert alone == beside_the_others


def test_models_read_no_later_layer_and_only_staging_reads_the_merged_datasets():
    def rank(model):
        return next(place for place, layers in enumerate(LAYERS) if model.layer in layers)

    for model in MODELS.values():
        assert all(rank(MODELS[read]) <= rank(model) for read in model.reads if read in MODELS)
        if model.layer != "staging":
            assert not [read for read in model.reads if read.startswith("src_")], model.name
            assert "of_line" not in model.text, model.name


def test_no_model_after_staging_knows_of_imports_or_layouts(built):
    about_files = re.compile(r"import|layout|feed_no|pulled_from")
    for model in MODELS.values():
        if model.layer != "staging":
            assert not about_files.search(re.sub("--.*", "", model.text)), model.name
            for read in MODELS.keys() & model.reads:
                columns = built.sql(f"from {read}").columns
                assert not list(filter(about_files.search, columns)), (model.name, read)


def test_the_chain_of_models_that_leads_to_otif_is_short():
    @cache
    def chain(name):
        return 1 + max(map(chain, MODELS[name].reads), default=0) if name in MODELS else 0

    assert chain(reports.get("otif").fact.view) <= 18


def read_by_reports():
    # These are defined around a report's SQL, by selection.py and hotspots.py.
    steps = {"selected", "segments", "search", "members"}
    read = {each.source for each in DIMENSIONS.values()}
    for report in reports.REPORTS.values():
        read |= {report.fact.view, *(join.model for join in report.fact.joins)}
        read |= set(sql_files.tables_in(report.text))
    # The gateway gives these to each query.
    return read - steps - {"today", "draft_edits"}


def test_reports_read_only_models_and_none_of_staging():
    assert [name for name in read_by_reports() if MODELS[name].layer == "staging"] == []


def test_inputs_are_found_in_a_comma_join_and_not_in_words():
    query = """-- from comment
        with own as (select 'from text' from first, second)
        select extract(year from day), (select 1 from third) from own"""
    assert sql_files.tables_in(query) == ("first", "second", "third")


def test_what_a_model_is_taken_to_read_is_what_duckdbs_parser_finds():
    models = [*MODELS.values(), *(each.model for each in sql_files.checks().values())]
    models += filter(None, [each.checksum for each in models])
    assert {each.name: each.reads for each in models} == {
        each.name: sql_files.tables_in(each.text) for each in models
    }


def test_no_mart_or_report_joins_a_model_that_repeats_its_rows_in_each_partition():
    views = [name for name, model in MODELS.items() if model.layer in ("marts", "exports")]
    for name in sql_files.with_all_they_read([*views, *read_by_reports()]) & MODELS.keys():
        assert MODELS[name].is_per_order or not MODELS[name].is_in_partitions, name
