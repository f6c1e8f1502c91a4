import tomllib

import pytest

from etl import systems
from tests.workspaces import ROOT, lines, refused
from warehouse.catalogue.fields import FIELDS

D, T = "2026-03-02", "2026-03-02 10:00"
# The dataset, then each column with the field that it should fill and its values in two rows.
EXPORTS = {
    "erp lines": (
        "orders",
        [
            ("Sales Order No", "order_id", 1, 1),
            ("Customer Code", "client_id", "A", "A"),
            ("SKU", "variant_id", "X", "Y"),
            ("Order Placement Date", "order_date", D, D),
            ("Agreed Delivery Date", "promised_delivery_date", D, D),
            ("Actual Delivery Date", "delivered_date", D, D),
            ("order_qty", "units_ordered", 1, 2),
            ("delivery_qty", "units_picked", 1, 2),
            ("In Full", "is_in_full", 1, 1),
            ("Sales", "line_value", 5, 6),
            ("Discount", None, 0.1, 0.2),
            ("Customer Name", None, "A b", "A b"),
            ("Customer Email", "customer_key", "a@b.c", "a@b.c"),
        ],
    ),
    "required date against shipping": (
        "orders",
        [
            ("orderNumber", "order_id", 1, 2),
            ("requiredDate", "promised_date", D, D),
            ("shippedDate", "ship_date", D, D),
            ("status", "order_status", "Shipped", "Open"),
            ("comments", None, "x", "y"),
        ],
    ),
    "due date against delivery": (
        "orders",
        [
            ("Order #", "order_id", 1, 2),
            ("Due", "promised_delivery_date", D, D),
            ("Delivered On", "delivered_date", D, D),
        ],
    ),
    "a due date that could be either": (
        "orders",
        [
            ("Order", "order_id", 1, 2),
            ("Due Date", None, D, D),
            ("Ship Date", "ship_date", D, D),
            ("Delivery Date", "delivered_date", D, D),
        ],
    ),
    "names that the values belie": (
        "orders",
        [
            ("Order ID", "order_id", 1, 2),
            ("Shipped", None, "yes", "no"),
            ("Shipping Time", None, 3, 4),
            ("Ship Date (planned)", "promised_date", D, D),
            ("Status", None, 5, 5),
            ("order_value_eur", "order_value", 1, 2),
        ],
    ),
    "a planned date beside the actual": (
        "orders",
        [
            ("Order", "order_id", 1, 2),
            ("Ship Date", "promised_date", D, D),
            ("Actual Ship Date", "ship_date", D, D),
            ("Delivery Date", "promised_delivery_date", D, "2150-01-01"),
        ],
    ),
    "an invoice": (
        "orders",
        [
            ("OrderID", "order_id", 1, 2),
            ("OrderNumber", None, "S1", "S2"),
            ("Ship Date", "ship_date", D, D),
            ("Terms", None, "Net 30", "Net 30"),
            ("Due Date", None, D, D),
            ("Total (Tax)", None, 1, 2),
            ("Customer Ref", None, "a", "b"),
        ],
    ),
    "process mining": (
        "order_events",
        [
            ("Case ID", "order_id", 1, 1),
            ("Activity", "state", "a", "b"),
            ("Resource", "user_id", "u", "v"),
            ("Start Timestamp", "started_at", T, T),
            ("Complete Timestamp", "event_ts", T, T),
        ],
    ),
    "status log": (
        "order_events",
        [("Order", "order_id", 1, 1), ("Status", "state", "a", "b"), ("Date", "event_ts", D, T)],
    ),
    "targets": (
        "clients",
        [("customer_id", "client_id", 1, 2), ("ontime_target%", "on_time_target_pct", 90, 91)],
    ),
    "till": (
        "sales",
        [
            ("Date", "sale_date", D, D),
            ("Store", "shop_id", 1, 1),
            ("Item", "variant_id", 1, 2),
            ("Qty", "quantity", 1, 2),
        ],
    ),
    "count": (
        "stock_snapshot",
        [
            ("Date", "snapshot_date", D, D),
            ("SKU", "variant_id", 1, 2),
            ("On Hand", "current_stock_qty", 1, 2),
        ],
    ),
    "plan": (
        "sales_forecasts",
        [
            ("Date", "forecast_date", D, D),
            ("SKU", "variant_id", 1, 2),
            ("Forecast", "quantity", 1, 2),
        ],
    ),
}


@pytest.mark.parametrize("export", EXPORTS)
def test_suggestions(workspace, export):
    dataset, columns = EXPORTS[export]
    header, _, *rows = zip(*columns, strict=True)
    import_config = workspace.add(lines(",".join(header), rows)).import_config
    assert (import_config.dataset, import_config.mapping) == (
        dataset,
        {field: [name] for name, field, *_ in columns if field},
    )


@pytest.mark.parametrize(
    ("customer", "field"),
    [
        ("C{few}", "client_id"),
        ("C{n}", "consignee_id"),
        ("Some Name{n}", None),
        ("Some Name{half}", None),
        ("Some Firm{few}", "client_id"),
        ("{few}@example.com", "customer_key"),
    ],
)
def test_a_customer_is_a_client_only_if_they_come_back(workspace, customer, field):
    rows = [(n, D, customer.format(n=n, few=n % 3, half=n % 10)) for n in range(20)]
    assert set(workspace.add(lines("Order,Order Date,Customer", rows)).import_config.mapping) - {
        "order_id",
        "order_date",
    } == {field} - {None}


def test_a_mapping_is_remembered_and_a_set_value_is_asked_for_again(workspace):
    mapping = {"order_id": ["Nummer"], "ship_date": ["Raus"], "carrier": []}
    workspace.add(
        f"Nummer,Raus,Carrier\n1,{D},x", "orders", mapping=mapping, constants={"client_id": "ACME"}
    )
    later = f"CARRIER,raus,nummer\nx,{D},2"
    with refused("--set client_id=VALUE"):
        workspace.add(later)
    assert workspace.add(later, mapping={"client_id": []}).import_config.mapping == {
        "order_id": ["nummer"],
        "ship_date": ["raus"],
    }


@pytest.mark.parametrize(
    ("import_config", "message"),
    [
        ({"dataset": "order"}, "no dataset order"),
        ({"dataset": "orders", "mapping": {"ship": ["b"]}}, "no field ship"),
        ({"mapping": {"order_id": ["z"]}}, "no column 'z'"),
        ({"dataset": "orders"}, "--map order_id=COLUMN"),
        ({}, "Choose a dataset with --as"),
    ],
)
def test_what_cannot_be_mapped_is_named(workspace, import_config, message):
    with refused(message):
        workspace.add("a,b\n1,2", **import_config)


def test_aliases_are_listed_only_for_fields():
    lists = tomllib.loads((ROOT / "etl/column_aliases/exact.toml").read_text("utf-8"))
    assert lists["fields"].keys() <= FIELDS.keys()
    abroad = tomllib.loads((ROOT / "etl/column_aliases/abroad.toml").read_text("utf-8"))
    for language in abroad.values():
        for section in ("words", "vague"):
            assert language.pop(section, {}).keys() <= lists[section].keys()
        assert language.keys() <= FIELDS.keys()


def test_a_known_system_says_which_dataset_its_file_is(workspace, monkeypatch):
    known = systems.System(name="A log", dataset="order_events", identified_by=["Lauf"])
    monkeypatch.setattr(systems, "_systems", lambda: [known])
    with refused("As order history, the file needs its event time"):
        workspace.add("Lauf,Order No,Carrier\n1,A,DHL")
