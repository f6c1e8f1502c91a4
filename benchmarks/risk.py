"""How many of Olist's late orders the riskiest fifth of the pending ones held, on past days."""

from datetime import datetime

import duckdb

from benchmarks.bench import Bench, verdict
from etl.add import add
from etl.build.refresh import refresh
from etl.store.log import Log
from warehouse import selection
from warehouse.gateway import Gateway
from warehouse.sql import literal
from workspace.home import Home

CUT_OFFS = [datetime(2017 + month // 12, month % 12 + 1, 15) for month in range(6, 20)]


def run(bench: Bench) -> None:
    if not bench.has_public("olist"):
        return
    folder, database = bench.public_data / "olist", duckdb.connect()
    database.execute(f"""
        create table orders as
        select order_id, customer_state as dest_region, order_purchase_timestamp as order_date,
            order_estimated_delivery_date as promised_delivery_date,
            order_delivered_carrier_date as shipped, order_delivered_customer_date as delivered
        from {literal(folder / "olist_orders_dataset.csv")}
        join {literal(folder / "olist_customers_dataset.csv")} using (customer_id)
        where order_status <> 'canceled'""")
    late = by_risk = by_due_date = 0
    for day in CUT_OFFS:
        home, known = Home.open(bench.folder / f"risk-{day:%Y%m}"), bench.folder / "known.csv"
        database.execute(f"""
            copy (
                select * exclude (shipped, delivered),
                    if(shipped < '{day}', shipped, null) as ship_date,
                    if(delivered < '{day}', delivered, null) as delivered_date
                from orders where order_date < '{day}'
            ) to {literal(known)}""")
        add(Log.own(home), known)
        refresh(home, day)
        database.register("pending", selection.run(Gateway.open(home), "at_risk").to_arrow_table())
        counts = database.execute("""
            select count(*), count(*) filter (risk_fifth = 1), count(*) filter (due_fifth = 1)
            from (
                select coalesce(delivered::date > due_date, true) as ended_late,
                    ntile(5) over (order by late_risk desc, left_hrs, order_id) as risk_fifth,
                    ntile(5) over (order by due_date, order_id) as due_fifth
                from pending join orders using (order_id))
            where ended_late""").fetchall()[0]
        late, by_risk, by_due_date = late + counts[0], by_risk + counts[1], by_due_date + counts[2]
    print(
        f"{late} late orders over {len(CUT_OFFS)} days; by due date, "
        f"{100 * by_due_date / late:.1f}%"
    )
    verdict("% of them in the riskiest fifth", 100 * by_risk / late, 40, is_floor=True)
    verdict(
        "points more than by due date", 100 * (by_risk - by_due_date) / late, 0.01, is_floor=True
    )
