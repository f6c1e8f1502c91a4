"""The late risk on past days of public data, beside what became of the pending orders."""

from collections.abc import Sequence
from datetime import datetime
from pathlib import Path

import duckdb

from benchmarks.bench import Bench, verdict
from etl.add import add
from etl.build.refresh import refresh
from etl.store.log import Log
from etl.store.records import ImportConfig
from warehouse import selection
from warehouse.gateway import Gateway
from warehouse.sql import literal
from workspace.home import Workspace

# The method was chosen on Olist's 3rd and 25th, and on SCMS's February, June and October.
OLIST_DAYS = [
    datetime(2017 + month // 12, month % 12 + 1, day) for month in range(6, 20) for day in (10, 15)
]
SCMS_DAYS = [datetime(year, month, 15) for year in range(2010, 2015) for month in (4, 12)]


def run(bench: Bench) -> None:
    if bench.has_public("olist"):
        orders = _olist(bench.public_data / "olist")
        found = _back_test(bench.folder / "olist", orders, OLIST_DAYS, ["city", "seller"])
        verdict("Olist: % of the late ones in the riskiest fifth", found, 55, is_floor=True)
    if bench.has_public("scms"):
        orders = _scms(bench.public_data / "scms")
        _back_test(bench.folder / "scms", orders, SCMS_DAYS, ["via", "supplier"])


def _olist(folder: Path) -> str:
    return f"""
        select order_id, customer_state as dest_region, customer_city as city, seller,
            order_purchase_timestamp as order_date,
            order_estimated_delivery_date as promised_delivery_date,
            order_delivered_carrier_date as shipped, order_delivered_customer_date as delivered
        from {literal(folder / "olist_orders_dataset.csv")}
        join {literal(folder / "olist_customers_dataset.csv")} using (customer_id)
        left join (
            select order_id, min(seller_id) as seller
            from {literal(folder / "olist_order_items_dataset.csv")} group by order_id
        ) using (order_id)
        where order_status <> 'canceled'"""


def _scms(folder: Path) -> str:
    return f"""
        select id as order_id, country as dest_region, "Shipment Mode" as carrier,
            "Fulfill Via" as via, vendor as supplier,
            coalesce(
                try_strptime("PO Sent to Vendor Date", '%m/%d/%y'),
                try_strptime("PQ First Sent to Client Date", '%m/%d/%y')) as order_date,
            strptime("Scheduled Delivery Date", '%d-%b-%y') as promised_delivery_date,
            null::timestamp as shipped,
            strptime("Delivered to Client Date", '%d-%b-%y') as delivered
        from read_csv({literal(folder / "SCMS_Delivery_History_Dataset.csv")}, all_varchar = true)
        where delivered >= order_date"""


def _back_test(folder: Path, orders: str, days: Sequence[datetime], kept: list[str]) -> float:
    """Prints how it went, and gives the share of the late orders in each day's riskiest fifth."""
    database = duckdb.connect()
    database.execute(f"create table orders as {orders}")
    database.execute("create table pending (day date, order_id text, risk double, left_hrs double)")
    for day in days:
        home, known = Workspace.open(folder / f"{day:%Y%m%d}"), folder / "known.csv"
        database.execute(f"""
            copy (
                select * exclude (shipped, delivered),
                    if(shipped < '{day}', shipped, null) as ship_date,
                    if(delivered < '{day}', delivered, null) as delivered_date
                from orders where order_date < '{day}'
            ) to {literal(known)}""")
        add(Log.own(home), known, ImportConfig(dataset="orders", kept=dict.fromkeys(kept, "")))
        refresh(home, day)
        with Gateway.open(home) as gateway:
            database.register("listed", selection.run(gateway, "at_risk").to_arrow_table())
        database.execute(
            "insert into pending select ?, order_id, late_risk, left_hrs from listed", [day]
        )
    late, expected, by_risk, by_due_date, likely, likely_and_late = database.execute("""
        select count(*) filter (is_late), sum(risk),
            100 * avg((risk_fifth = 1)::int) filter (is_late),
            100 * avg((due_fifth = 1)::int) filter (is_late),
            count(*) filter (risk >= 0.5), count(*) filter (risk >= 0.5 and is_late)
        from (
            select risk, coalesce(delivered::date > promised_delivery_date, true) as is_late,
                ntile(5) over (partition by day order by risk desc, left_hrs, order_id)
                    as risk_fifth,
                ntile(5) over (partition by day order by left_hrs, order_id) as due_fifth
            from pending join orders using (order_id))""").fetchall()[0]
    print(
        f"{folder.name}: {late} late over {len(days)} days, and {expected:.0f} expected. In the "
        f"riskiest fifth {by_risk:.1f}%, and in that due soonest {by_due_date:.1f}%. Of {likely} "
        f"called likely to miss, {likely_and_late} did."
    )
    return float(by_risk)
