"""The built-in forecast's absolute error on 30-day totals of Maven Toys, against other methods."""

import subprocess

import duckdb

from benchmarks.bench import Bench, rivals_python, verdict
from etl.add import add
from etl.build.refresh import refresh
from etl.store.log import Log
from etl.store.records import Reading
from warehouse.gateway import Gateway
from warehouse.sql import listed, literal
from workspace.home import Home

# The method was chosen on cut-offs from April 2017 to January 2018, and never on these.
CUT_OFFS = ("2018-03-15", "2018-04-16", "2018-05-18", "2018-06-23", "2018-07-26", "2018-08-31")
RIVALS = ("AutoETS", "CrostonOptimized", "ADIDA")
STATSFORECAST = """
import sys, pandas
from statsforecast import StatsForecast
from statsforecast.models import ADIDA, AutoETS, CrostonOptimized
models = [AutoETS(season_length=7), CrostonOptimized(), ADIDA()]
daily = StatsForecast(models, freq="D", n_jobs=2).forecast(30, pandas.read_parquet(sys.argv[1]))
daily.drop(columns="ds").groupby("unique_id").sum().clip(lower=0).reset_index().to_parquet(sys.argv[2])
"""


def run(bench: Bench) -> None:
    if not bench.has_public("maven_toys"):
        return
    source, database = bench.public_data / "maven_toys" / "sales.csv.gz", duckdb.connect()
    database.execute(f"""
        create table sales as
        select Product_ID || '/' || Store_ID as unique_id, Product_ID, Store_ID,
            Date as ds, sum(Units) as y
        from {literal(source)} group by all""")
    history, theirs, count = (
        bench.folder / name for name in ("history.parquet", "theirs.parquet", "count.csv")
    )
    home = Home.open(bench.folder / "forecast")
    add(Log.own(home), source)
    methods = ["orderlens", "mean_28d", *RIVALS]
    totals = dict.fromkeys(methods, 0.0)
    for day in CUT_OFFS:
        # Every position that had sold by then, with a row for each day since its first sale.
        database.execute(f"""
            create or replace table known as
            select unique_id, Product_ID, Store_ID, least(min(ds), date '{day}' - 27) as first_day
            from sales where ds <= '{day}' group by all;
            copy (select Product_ID, Store_ID, 1 as Stock_On_Hand from known) to {literal(count)};
            copy (
                select unique_id, ds, coalesce(y, 0)::double as y
                from known
                cross join generate_series(first_day, date '{day}', interval 1 day) as days (ds)
                left join sales using (unique_id, ds) order by all
            ) to {literal(history)}""")
        add(Log.own(home), count, Reading(constants={"snapshot_date": day}))
        refresh(home)
        database.register("ours", Gateway.open(home).model("stock_signals").to_arrow_table())
        subprocess.run(
            [rivals_python(), "-W", "ignore", "-c", STATSFORECAST, history, theirs], check=True
        )
        errors = database.execute(f"""
            select {listed(f"sum(abs({method} - sold))" for method in methods)}
            from (
                select unique_id,
                    coalesce(sum(y) filter (ds - date '{day}' between 1 and 30), 0) as sold,
                    coalesce(sum(y) filter (date '{day}' - ds between 0 and 27), 0)
                        * 30 / 28 as mean_28d
                from sales group by unique_id)
            join (
                select variant_id || '/' || shop_id as unique_id, forecast_30d as orderlens
                from ours) using (unique_id)
            join {literal(theirs)} using (unique_id)""").fetchall()[0]
        print(
            day,
            listed(f"{method} {error:,.0f}" for method, error in zip(methods, errors, strict=True)),
            flush=True,
        )
        totals = {
            method: totals[method] + error for method, error in zip(methods, errors, strict=True)
        }
    print("in all:", listed(f"{method} {error:,.0f}" for method, error in totals.items()))
    verdict(
        "% below the 28-day mean",
        100 * (1 - totals["orderlens"] / totals["mean_28d"]),
        6,
        is_floor=True,
    )
    verdict(
        "% above the best of statsforecast",
        100 * (totals["orderlens"] / min(totals[name] for name in RIVALS) - 1),
        2,
    )
