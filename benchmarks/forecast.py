"""The built-in forecast's absolute error on past sales, against other methods."""

import subprocess
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from pathlib import Path

import duckdb

from benchmarks import vn2
from benchmarks.bench import Bench, rivals_python, verdict
from etl.add import add
from etl.build.refresh import refresh
from etl.store.log import Log
from warehouse import selection
from warehouse.gateway import Gateway
from warehouse.sql import listed, literal
from workspace.home import Workspace

# The method was chosen on Maven Toys up to February 2018, and on VN2 up to August 2023.
MAVEN_DAYS = [date(2018, *day) for day in ((3, 15), (4, 16), (5, 18), (6, 23), (7, 26), (8, 31))]
VN2_DAYS = [date(2023, 3, 19) + timedelta(28 * number) for number in range(14)]
VN2_CHOSEN_UNTIL = date(2023, 8, 31)
TWO_MONTHS = 63
RIVALS = ("AutoETS", "CrostonOptimized", "ADIDA")
STATSFORECAST = """
import sys, pandas
from statsforecast import StatsForecast
from statsforecast.models import ADIDA, AutoETS, CrostonOptimized
history, target, step, steps = sys.argv[1], sys.argv[2], int(sys.argv[3]), int(sys.argv[4])
models = [AutoETS(season_length=7 if step == 1 else 1), CrostonOptimized(), ADIDA()]
ahead = StatsForecast(models, f"{step}D", n_jobs=2).forecast(steps, pandas.read_parquet(history))
ahead.drop(columns="ds").groupby("unique_id").sum().clip(lower=0).reset_index().to_parquet(target)
"""


@dataclass(frozen=True)
class Case:
    """The database has a table `sales`, with a row for each position and step."""

    name: str
    database: duckdb.DuckDBPyConnection
    step_days: int
    days_ahead: int


def run(bench: Bench) -> None:
    if bench.has_public("vn2"):
        case = Case("VN2", duckdb.connect(), 7, 28)
        vn2.load(case.database, bench.public_data)
        case.database.execute(
            "create table sales as select *, 'week_ending' as sale_period from weeks"
        )
        errors = _errors(bench, case, VN2_DAYS)
        _judge(case.name, errors, 0.8)
        later = {day: each for day, each in errors.items() if day > VN2_CHOSEN_UNTIL}
        _judge(f"{case.name}, after the days that it was chosen on", later, 0.8)
        _judge("VN2 with two months", _errors(bench, case, list(later), TWO_MONTHS), 1)
    if bench.has_public("maven_toys"):
        case = Case("Maven Toys", duckdb.connect(), 1, 30)
        case.database.execute(f"""
            create table sales as
            select Product_ID::varchar as variant_id, Store_ID::varchar as shop_id,
                Date as sale_date, sum(Units) as quantity
            from {literal(bench.public_data / "maven_toys" / "sales.csv.gz")} group by all""")
        _judge(case.name, _errors(bench, case, MAVEN_DAYS), 0.86)
        _judge("Maven Toys with two months", _errors(bench, case, MAVEN_DAYS, TWO_MONTHS), 1)


def _judge(name: str, errors: dict[date, dict[str, float]], limit: float) -> None:
    methods = next(iter(errors.values()))
    totals = {method: sum(each[method] for each in errors.values()) for method in methods}
    shares = {method: error / totals["mean_28d"] for method, error in totals.items()}
    print(f"{name}:", listed(f"{method} {share:.3f}" for method, share in shares.items()))
    verdict("its error against the 28-day mean's", shares["orderlens"], limit)


def _errors(
    bench: Bench, case: Case, days: Sequence[date], history_days: int | None = None
) -> dict[date, dict[str, float]]:
    """The rivals are tried only on whole histories."""
    errors, database = {}, case.database
    for day in days:
        folder = bench.folder / f"{case.name} {day} {history_days}"
        folder.mkdir()
        database.execute(f"""
            create or replace table known as from sales
            where date '{day}' - sale_date between 0 and {(history_days or 9999) - 1};
            create or replace table positions as
            select variant_id, shop_id, variant_id || '/' || shop_id as unique_id,
                least(min(sale_date), date '{day}' - 28) as first_day
            from known where quantity > 0 group by all""")
        _forecast_by_orderlens(case, folder, day)
        methods, rivals = ["orderlens", "mean_28d"], ""
        if not history_days:
            methods += RIVALS
            rivals = (
                f"inner join {literal(_forecast_by_rivals(case, folder, day))} using (unique_id)"
            )
        found = database.execute(f"""
            select {listed(f"sum(abs({method} - sold))" for method in methods)}
            from (
                select variant_id, shop_id,
                    sum(if(sale_date - date '{day}' between 1 and {case.days_ahead}, quantity, 0))
                        as sold,
                    sum(if(date '{day}' - sale_date between 0 and 27, quantity, 0))
                        * {case.days_ahead} / 28 as mean_28d
                from sales group by all)
            inner join positions using (variant_id, shop_id)
            inner join ours using (variant_id, shop_id) {rivals}""").fetchall()[0]
        errors[day] = dict(zip(methods, found, strict=True))
    return errors


def _forecast_by_orderlens(case: Case, folder: Path, day: date) -> None:
    """Makes the table `ours`."""
    home = Workspace.open(folder / "home")
    count = f"select variant_id, shop_id, '{day}' as snapshot_date, 1 as current_stock_qty"
    for name, query in [("sales", "from known"), ("stock", f"{count} from positions")]:
        case.database.execute(f"copy ({query}) to {literal(folder / f'{name}.csv')}")
        add(Log.own(home), folder / f"{name}.csv")
    refresh(home)
    with Gateway.open(home) as gateway:
        case.database.register("signals", selection.run(gateway, "positions").to_arrow_table())
    case.database.execute(f"""
        create or replace table ours as
        select variant_id, shop_id, coalesce(forecast_30d, 0) * {case.days_ahead} / 30 as orderlens
        from signals""")


def _forecast_by_rivals(case: Case, folder: Path, day: date) -> Path:
    history, theirs = folder / "history.parquet", folder / "theirs.parquet"
    case.database.execute(f"""
        copy (
            select unique_id, sale_date::timestamp as ds, coalesce(quantity, 0)::double as y
            from positions
            cross join generate_series(first_day, date '{day}', interval {case.step_days} day)
                as days (sale_date)
            left join known using (variant_id, shop_id, sale_date) order by all
        ) to {literal(history)}""")
    steps = [str(case.step_days), str(case.days_ahead // case.step_days)]
    subprocess.run(
        [rivals_python(), "-W", "ignore", "-c", STATSFORECAST, history, theirs, *steps], check=True
    )
    return theirs
