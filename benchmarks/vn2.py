"""The VN2 challenge's weekly sales, as a table."""

from pathlib import Path

import duckdb

from warehouse.sql import literal


def load(database: duckdb.DuckDBPyConnection, public_data: Path) -> None:
    """Makes the table `weeks`, with a row for each position and week, dated by its Sunday."""

    def rows(file: str, value: str) -> str:
        return f"""(
            select Product::varchar as variant_id, Store::varchar as shop_id,
                monday::date + 6 as sale_date, {value}
            from read_csv({literal(public_data / "vn2" / file)})
            unpivot ({value} for monday in (columns(* exclude (Store, Product)))))"""

    database.execute(f"""
        create table weeks as
        from {rows("sales.csv", "quantity")}
        inner join {rows("in_stock.csv", "in_stock")} using (variant_id, shop_id, sale_date)""")
