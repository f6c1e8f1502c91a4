"""The rules for stock and sales, whose rows are replaced whole."""

from etl.store import merge_columns
from etl.store.merge_rules.rule import Rule
from etl.store.records import Import
from warehouse import sql
from warehouse.catalogue.datasets import POSITION_SQL


class ReplaceRows(Rule):
    """New rows take the place of the old ones with their key."""

    def step(self, old: str, new: str, record: Import, earlier: list[Import]) -> str:
        return f"""
            select old.* from ({old}) as old anti join ({new}) as new on {self._overlap()}
            union all by name
            select new.* replace (coalesce(
                (select min(old.first_added_at) from ({old}) as old
                where {self._same_key("size_taxonomy_id")}),
                new.first_added_at) as first_added_at)
            from ({new}) as new"""

    def _overlap(self) -> str:
        # A total and its sizes are the same stock, so either replaces the other.
        return f"""{self._same_key("size_taxonomy_id")} and (
            old.size_taxonomy_id is not distinct from new.size_taxonomy_id
            or old.size_taxonomy_id_import is null or new.size_taxonomy_id_import is null)"""


class ReplaceList(Rule):
    """New rows take the place of all of their organization's, but for another source's."""

    def step(self, old: str, new: str, record: Import, earlier: list[Import]) -> str:
        replaced = f"select distinct organization_id from ({new})"
        stays = f"organization_id not in ({replaced})"
        if record.source:
            # Each warehouse may have a database, and so a list, of its own.
            line = "(organization_id, po_id, variant_id, shop_id)"
            stays += f""" or (prefix(batch, 'source')
                and batch <> {sql.literal(merge_columns.batch(record))}
                and hash({line}) not in (select hash({line}) from ({new})))"""
        return f"from ({old}) where {stays} union all by name {new}"


class ReplaceSales(Rule):
    """A sale replaces the one with its number. Where either has none, it replaces the day's.

    Whether a product was in stock is replaced by day, and apart from its sales.
    """

    def step(self, old: str, new: str, record: Import, earlier: list[Import]) -> str:
        sales = f"from ({new}) where quantity is not null"
        replacing = f"from ({new}) where false" if record.adds_to_days else sales
        old_sales = (
            f"select * replace (null::boolean as in_stock) from ({old}) where quantity is not null"
        )
        # A source's own sales go only by their day, as one number may have rows on several days.
        is_own = f"batch = {sql.literal(merge_columns.batch(record))}"
        others = f"from ({old_sales}) where not {is_own}"
        return f"""
            {_sales_not_in(others, by_number=sales, by_day=replacing)}
            union all by name
            from ({old_sales}) where {is_own}
            union all by name
            select old.* replace (null::double as quantity, null::varchar as sale_id)
            from (from ({old}) where in_stock is not null) as old
            anti join (from ({new}) where in_stock is not null) as new on {self._same_key()}
            union all by name {new}"""

    def unseen(self, old: str, new: str) -> str:
        return _sales_not_in(new, by_number=old, by_day=old)

    def vanished(self, old: str, new: str, record: Import) -> str:
        # Also where the source's sales add to those of others.
        return old

    def related(self, old: str, new: str) -> str:
        return f"""select * from ({old})
            where local_day(sale_date) in (select local_day(sale_date) from ({new}))
                or sale_id in (select sale_id from ({new}))"""


def _sales_not_in(sales: str, by_number: str, by_day: str) -> str:
    return f"""
        select sales.* from ({sales}) as sales
        anti join ({by_number}) as numbered
            on numbered.organization_id = sales.organization_id and numbered.shop_id = sales.shop_id
            and numbered.variant_id = sales.variant_id and numbered.sale_id = sales.sale_id
            -- A return often carries the number of its sale.
            and (numbered.quantity < 0) = (sales.quantity < 0)
        anti join (
            select {POSITION_SQL}, local_day(sale_date) as sold_on,
                count(sale_id) < count(*) as has_unnumbered
            from ({by_day}) group by all
        ) as days
            on days.organization_id = sales.organization_id and days.variant_id = sales.variant_id
            and days.shop_id = sales.shop_id and days.sold_on = local_day(sales.sale_date)
            and (sales.sale_id is null or days.has_unnumbered)"""
