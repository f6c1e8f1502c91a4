"""Attributing orders with 200,000 different codes to 20 rules and to 2,000."""

import duckdb

from benchmarks.bench import Bench, add, orderlens, verdict
from warehouse.sql import literal

CODE = "'PARTNER' || ({0} % 2500) || '-' || upper(left(md5({0}::varchar), 5))"


def run(bench: Bench) -> None:
    home, orders, rules = (bench.folder / name for name in ("rules", "coded.csv", "rules.csv"))
    duckdb.execute(f"""
        copy (
            select n as order_id, 50 as order_value, {CODE.format("(n % 200000)")} as discount_code
            from range({bench.orders}) as numbers (n)
        ) to {literal(orders)}""")
    add(home, [orders])
    orderlens(home, "refresh")
    seconds = {}
    for count in (20, 2000):
        # A quarter are wildcards, with the star at the end, at the start, at both or within.
        duckdb.execute(f"""
            copy (
                select case n % 16
                    when 0 then 'PARTNER' || n || '-*'
                    when 4 then '*' || upper(left(md5(n::varchar), 4))
                    when 8 then '*NER' || n || '*'
                    when 12 then 'P*' || n || '-*A'
                    else {CODE.format("n")}
                end as code, 'Channel ' || n % 9 as channel
                from range({count}) as numbers (n)
            ) to {literal(rules)}""")
        add(home, [rules])
        seconds[count] = orderlens(home, "refresh").seconds
        print(f"refresh with {count} rules: {seconds[count]:.2f} s")
    verdict("2,000 rules, times 20 rules", seconds[2000] / seconds[20], 3)
