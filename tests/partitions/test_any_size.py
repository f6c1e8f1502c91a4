"""No result depends on the size of a partition, and a day's data redoes only its own partitions."""

import random
import shutil
from datetime import date, datetime, timedelta

import pytest

from etl.store import kept_columns, removal
from tests.workspaces import TestWorkspace, as_dicts, lines, refused
from warehouse import reports, selection, sql_files
from warehouse.selection import Selection
from workspace.home import PARTITION_VARIABLE, Workspace

START = datetime(2026, 1, 5, 8)
ORDERS = 130
STATES = ["Placed", "Picked", "credit hold", "Credit Hold", "Picked", "Shipped"]
PERIODS = [Selection(), Selection(date(2026, 3, 1), date(2026, 3, 31))]


def at(number, days=0):
    return START + timedelta(number + days)


def orders(chance, numbers, header="order_id,client_id,order_date,promised_date,ship_date"):
    rows = [
        (
            n,
            "ABC"[n % 3 if n > 60 else n % 2],
            at(n),
            at(n, chance.choice([2, 3, 400])).date(),
            chance.choice([at(n, 1), at(n, 2), at(n, 5), None]),
            chance.choice(["SALE1", "VIP", None]),
            chance.choice(["late truck", "Late Truck", None]),
        )
        for n in numbers
    ]
    return lines(header + ",discount_code,miss_reason", rows)


def order_lines(chance, numbers):
    rows = [
        (n, line, f"P{chance.randrange(4)}", 2, chance.choice([2, 2, 1]))
        for n in numbers
        for line in range(chance.randint(1, 2))
    ]
    return lines("order_id,line_id,variant_id,units_ordered,units_picked", rows)


def events(chance, numbers):
    rows = [
        (n, at(n, step / 4), state, chance.choice(["ann", "bot"]))
        for n in numbers
        for step, state in enumerate(STATES)
        if chance.random() < 0.7
    ]
    return lines("order_id,event_ts,state,user_id", rows)


def routes(chance, numbers):
    return lines("order_id,route", [(n, chance.choice(["hill", "coast"])) for n in numbers])


def open_list(_chance, numbers):
    return lines("order_id,order_status,order_date", [(n, "Open", at(n)) for n in numbers])


OPTIONS = {
    orders: {"answers": {"behind": "older"}},
    order_lines: {"answers": {"behind": "older"}},
    routes: {"dataset": "orders", "kept": {"route": ""}},
    open_list: {"answers": {"missing_orders": "finished", "behind": "undo"}},
}


def stored_models(workspace):
    """Refreshes, and gives the rows of every stored model and what the checks found."""
    build, found = workspace.refresh(), {}
    gateway = workspace.gateway()
    models = sql_files.models()
    for name in build.files.keys() & models.keys():
        if models[name].is_per_order or not models[name].is_in_partitions:
            found[name] = sorted(comparable(gateway.query(f"from {name}")))
    return found | {"checks": build.check_results}


def everything(workspace):
    """Adds the exported models and every report on orders."""
    found, gateway = stored_models(workspace), workspace.gateway()
    for name in sql_files.exported_models():
        found[name] = sorted(comparable(gateway.model(name)))
    for name, report in reports.REPORTS.items():
        for period in PERIODS[: 2 if report.dated_by else 1] if report.is_about_orders else []:
            found[name, period] = comparable(selection.run(gateway, name, period))
    return found


def comparable(table):
    """Without when a file was added, and without the last digits of sums of floats."""
    names = sorted(name for name in table.columns if not name.endswith("added_at"))
    texts = [
        f'round("{name}", 5)'
        if table.types[table.columns.index(name)].id == "double"
        else f'"{name}"::varchar'
        for name in names
    ]
    return [str(row) for row in table.project(", ".join(texts)).fetchall()]


@pytest.mark.slow
def test_no_model_or_report_depends_on_the_size_of_a_partition(new_workspace):
    chance, workspaces = random.Random(0), [new_workspace(), new_workspace(partition_orders=35)]

    def add(kind, numbers):
        text = kind(chance, numbers)
        for workspace in workspaces:
            workspace.add(text, **OPTIONS.get(kind, {}))

    for workspace in workspaces:
        workspace.set(system_users=["bot"], terms=[{"client_id": "B", "grace_days": 1}])
        workspace.add("code,channel\nSALE*,Email")
    for kind in chance.sample([orders, order_lines, events], 3):
        add(kind, chance.sample(range(ORDERS - 20), 100))
    workspaces[1].refresh()
    for kind in chance.sample(
        [orders, orders, order_lines, events, routes, open_list, open_list], 7
    ):
        first = chance.randrange(ORDERS - 30)
        add(kind, range(first, first + 30))
    workspaces[1].refresh()
    removed = chance.randint(2, 8)
    for workspace in workspaces:
        removal.remove(workspace.log, removed)
    whole, in_partitions = map(everything, workspaces)
    assert len(workspaces[1].gateway().build.partition_days) > 1
    assert [name for name in whole if whole[name] != in_partitions[name]] == []


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(25))
def test_partitions_that_were_built_step_by_step_equal_one_build_of_all(new_workspace, seed):
    chance = random.Random(seed)
    whole, in_partitions = new_workspace(), new_workspace(partition_orders=chance.randint(28, 39))

    def add(kind):
        first = chance.randrange(40)
        in_partitions.add(kind(chance, range(first, first + 25)), **OPTIONS.get(kind, {}))

    in_partitions.add(orders(chance, chance.sample(range(65), 40)))
    add(chance.choice([order_lines, events]))
    in_partitions.refresh()
    for kind in chance.sample([orders, order_lines, events, routes, open_list], 2):
        add(kind)
    if chance.random() < 0.5:
        removal.remove(in_partitions.log, chance.randint(2, 3))
    found = stored_models(in_partitions)
    shutil.copytree(in_partitions.log.folder, whole.log.folder, dirs_exist_ok=True)
    expected = stored_models(whole)
    assert len(in_partitions.gateway().build.partition_days) > 1
    assert [name for name in expected | found if expected.get(name) != found.get(name)] == []


@pytest.fixture
def three_partitions(tmp_path):
    """Order 0 is overdue for good, order 1 is due in 2099, and the rest left on time."""
    workspace = TestWorkspace(tmp_path, partition_orders=10)
    rows = [(n, "A", at(n), at(n, 2).date(), at(n, 1), f"CODE{n}") for n in range(2, 25)]
    rows += [(0, "A", at(0), "2026-01-07", None, None), (1, "A", at(1), "2099-01-01", None, None)]
    workspace.add(lines(HEADER, reversed(rows)))
    return workspace


HEADER = "order_id,client_id,order_date,promised_date,ship_date,discount_code"


def rebuilt_partitions(workspace, before, model="int_order_verdicts"):
    now = workspace.refresh().files[model]
    return [partition for partition, file in enumerate(now) if file not in before.files[model]]


def test_a_new_day_with_a_new_client_and_code_redoes_the_last_partition_alone(three_partitions):
    before = three_partitions.refresh()
    three_partitions.add(
        lines(
            HEADER,
            [(25, "New", at(25), "2026-02-03", None, "X"), (26, "A", at(26), None, None, None)],
        )
    )
    for model in ("stg_orders", "int_order_cycles", "mart_order_channels", "mart_order_dimensions"):
        assert rebuilt_partitions(three_partitions, before, model) == [2]
    # From 7 January to the 31st, in a partition that was not built again.
    assert three_partitions.by_order()["0"]["days_late"] == 24


def test_an_old_partition_is_redone_for_a_correction_and_when_a_deadline_passes(three_partitions):
    before = three_partitions.refresh()
    three_partitions.add("order_id,carrier\n12,DHL")
    assert rebuilt_partitions(three_partitions, before) == [1]
    assert three_partitions.by_order()["1"]["outcome"] == "pending"
    three_partitions.refresh("2099-01-03")
    assert three_partitions.by_order()["1"]["days_late"] == 2


def test_an_export_of_the_whole_history_redoes_only_the_partitions_that_differ(three_partitions):
    history = (three_partitions.folder / "export.csv").read_text()
    before = three_partitions.refresh()
    three_partitions.add(history.replace("CODE23", "OTHER"))
    assert rebuilt_partitions(three_partitions, before, "stg_orders") == [0, 1, 2]
    assert rebuilt_partitions(three_partitions, before, "int_order_stages") == [2]
    # Two orders that swap a value leave each column as it was.
    before = three_partitions.refresh()
    swapped = history.replace("CODE23", "OTHER").replace("CODE12", "?").replace("CODE13", "CODE12")
    three_partitions.add(swapped.replace("?", "CODE13"))
    assert rebuilt_partitions(three_partitions, before, "int_order_codes") == [1]
    codes = three_partitions.report("order_codes", order_id="12")
    assert [row["code"] for row in codes] == ["CODE13"]


def test_a_period_reads_only_the_partitions_with_something_in_it(three_partitions):
    build = three_partitions.refresh()
    assert build.partitions_within(date(2026, 1, 28), date(2026, 2, 28)) == [2]
    assert build.partitions_within(date(2099, 1, 1), date.max) == [0]
    assert three_partitions.total("otif", first="2026-01-28", last="2026-02-28")["orders"] == 4


def test_a_column_that_only_one_partition_has_is_in_all_and_can_be_deleted(three_partitions):
    three_partitions.add("order_id,route\n24,hill", "orders", kept={"route": ""})
    three_partitions.refresh()
    by_route = {row["route"]: row["orders"] for row in three_partitions.report("otif", "route")}
    assert by_route == {"hill": 1, "unknown": 24}
    kept_columns.delete(three_partitions.log, "route")
    assert three_partitions.refresh().kept == []


@pytest.mark.slow
def test_a_new_column_of_events_is_also_in_the_partitions_without_any(three_partitions):
    header = "order_id,event_ts,state"
    three_partitions.add(f"{header}\n24,{at(24)},Picked", "order_events")
    three_partitions.refresh()
    packed = f"{header},dock\n24,{at(24, 1)},Packed,east"
    three_partitions.add(packed, "order_events", kept={"dock": ""})
    three_partitions.refresh()
    assert three_partitions.total("interventions", dock="east")["events"] == 2


def test_any_file_of_the_cache_may_be_cut_short(three_partitions):
    three_partitions.add("order_id,carrier\n12,DHL")
    three_partitions.refresh()
    expected = as_dicts(three_partitions.gateway().model("orders_enriched"))
    for folder in ("merged", "models"):
        for file in three_partitions.home.folder(folder).rglob("*.*"):
            file.write_bytes(file.read_bytes()[:9])
    three_partitions.refresh()
    assert three_partitions.model("orders_enriched") == expected


def test_the_size_is_that_of_the_workspace_when_it_was_new(three_partitions, monkeypatch, tmp_path):
    monkeypatch.setenv(PARTITION_VARIABLE, "0")
    assert Workspace.open(three_partitions.home.root).partition_orders == 10
    with refused("must be a number of orders"):
        Workspace.open(tmp_path / "new")
