"""Plays the VN2 inventory planning challenge on past weeks, against the first release.

Each Sunday the product gets the week's sales, a count and what is in transit, and says what to
order. That arrives two weeks later, on the Monday. A sale that is lost costs 1, and a unit left
over 0.2.
"""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from datetime import date, timedelta
from pathlib import Path
from statistics import mean

import duckdb

from benchmarks import vn2
from benchmarks.bench import ROOT, Bench, add, orderlens, verdict
from warehouse.sql import literal

# The first Sunday of each window. But for one switch, the method was chosen on earlier weeks.
WINDOWS = (date(2023, 9, 17), date(2023, 12, 3), date(2024, 2, 18))
WEEKS, WEEKS_IN_TRANSIT, HOLDING_COST = 8, 2, 0.2
SETTINGS = "[stock]\nlead_time_days = 14\nreview_days = 7\ncover_days = 7\n"


@dataclass(frozen=True)
class Game:
    source: Path
    home: Path
    program: Path
    start: date
    # None for the first release, which has none.
    service_level_pct: int | None


def run(bench: Bench) -> None:
    if not bench.has_public("vn2"):
        return
    costs = {}
    for level in (None, 83, 80, 95):
        program = ROOT if level else bench.first_release
        games = [
            Game(bench.public_data, bench.folder / f"vn2-{level}-{start}", program, start, level)
            for start in WINDOWS
        ]
        with ThreadPoolExecutor(2) as pool:
            results = list(pool.map(_play, games))
        costs[level] = sum(cost for cost, _ in results)
        served = 100 * mean(share for _, share in results)
        each = ", ".join(f"{cost:,.0f}" for cost, _ in results)
        print(f"service level {level or 'none, as released'}: costs {each}", flush=True)
        verdict("% of weeks without a stock-out", served, (level or 3) - 3, is_floor=True)
    verdict("cost at 83, against the first release's", costs[83] / costs[None], 3950 / 4182)


def _play(game: Game) -> tuple[float, float]:
    """The cost, and the share of weeks without a stock-out, in the weeks that its orders reach."""
    database = duckdb.connect(config={"threads": 1})
    vn2.load(database, game.source)
    game.home.mkdir()
    level = game.service_level_pct
    more = f"service_level_pct = {level}\ntransfers = false\n" if level else ""
    # The first release cannot be told not to move stock, so its moves are taken as orders.
    (game.home / "orderlens.toml").write_text(SETTINGS + more)
    database.execute(f"""
        create table known as from weeks where sale_date <= '{game.start}';
        create table shelves as
        select variant_id, shop_id, round(1.5 * avg(quantity)) as stock,
            round(avg(quantity)) as next_week, round(avg(quantity)) as week_after
        from known where sale_date > date '{game.start}' - 56 group by all""")
    results = []
    for week in range(WEEKS):
        sunday = game.start + timedelta(7 * week)
        if week < WEEKS - WEEKS_IN_TRANSIT:
            _ask(game, database, sunday)
        database.execute(f"""
            create or replace table week as
            select variant_id, shop_id, sale_date, stock + next_week as supply, quantity as demand,
                week_after, coalesce(ordered, 0) as ordered
            from shelves inner join weeks using (variant_id, shop_id)
            left join orders using (variant_id, shop_id)
            where sale_date = date '{sunday}' + 7;
            create or replace table shelves as
            select variant_id, shop_id, greatest(supply - demand, 0) as stock,
                week_after as next_week, ordered as week_after
            from week;
            create or replace table known as
            select variant_id, shop_id, sale_date, least(supply, demand) as quantity,
                supply > 0 as in_stock
            from week""")
        results += database.execute(f"""
            select sum(greatest(demand - supply, {HOLDING_COST} * (supply - demand))),
                avg((demand <= supply)::int)
            from week""").fetchall()
    counted = results[WEEKS_IN_TRANSIT:]
    return sum(cost for cost, _ in counted), mean(share for _, share in counted)


def _ask(game: Game, database: duckdb.DuckDBPyConnection, sunday: date) -> None:
    """Gives the product the week's files, and makes the table `orders` of its answer."""
    count = (
        f"select variant_id, shop_id, date '{sunday}' as snapshot_date, stock as current_stock_qty"
    )
    files = {
        "sales": "select * exclude (in_stock) from known",
        "stock": f"{count}, next_week + week_after as on_order_qty from shelves",
    }
    if game.service_level_pct:
        files["sales"] = "select *, 'week_ending' as sale_period from known"
        files["incoming"] = f"""
            select variant_id, shop_id, unnest([next_week, week_after]) as quantity,
                date '{sunday}' + unnest([1, 8]) as expected_date
            from shelves"""
    paths = [game.home.with_name(f"{game.home.name} {name}.csv") for name in files]
    for path, query in zip(paths, files.values(), strict=True):
        database.execute(f"copy ({query}) to {literal(path)}")
    add(game.home, paths, program=game.program)
    answer = game.home.with_name(f"{game.home.name}.parquet")
    orderlens(game.home, "refresh", program=game.program)
    orderlens(game.home, "export", "stock_signals", "-o", answer, program=game.program)
    database.execute(f"""
        create or replace table orders as
        select variant_id, shop_id, coalesce(restock_qty, 0) + transfer_in_qty as ordered
        from {literal(answer)}""")
