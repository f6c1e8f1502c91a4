"""What a later file does to the stored rows, as one rule for each kind of dataset.

A rule's SQL speaks of `old`, the merged rows so far, and `new`, the import's.
"""

from collections.abc import Collection
from dataclasses import dataclass

from etl.store import deliveries, keys, merge_columns
from etl.store.merge_columns import FIRST_PROMISES
from etl.store.records import Import
from warehouse import sql
from warehouse.catalogue import kept
from warehouse.catalogue.datasets import EVENT_DETAILS, PROMISES, Dataset, LaterFile

# Raise this with any change to what merging gives, so that no cached result is used again.
VERSION = 5
SAME_ORDER = "old.company_id = new.company_id and old.order_id = new.order_id"
SAME_EVENT_ID = f"{SAME_ORDER} and old.event_id = new.event_id"
POSITION = "organization_id, variant_id, shop_id"
ALL_DATED_STATUSES = """if(new.dated_statuses is null, old.dated_statuses, list_concat(
    new.dated_statuses,
    list_filter(old.dated_statuses, lambda dated: dated.status <> new.order_status)))"""
COARSE_KEYS = ("order_id", "snapshot_date", "sale_date", "forecast_date")


@dataclass(frozen=True)
class Rule:
    dataset: Dataset

    def step(self, old: str, new: str, record: Import, earlier: list[Import]) -> str:
        """The merged rows after `record`. The old ones came from the `earlier` imports."""
        raise NotImplementedError

    def unseen(self, old: str, new: str) -> str:
        """The new rows that change no old one."""
        return f"select new.* from ({new}) as new anti join ({old}) as old on {self._overlap()}"

    def _overlap(self) -> str:
        return self._same_key()

    def related(self, old: str, new: str) -> str:
        """The old rows that an import could change: those of its orders, or of its days."""
        name = next((n for n in self.dataset.key if n in COARSE_KEYS), self.dataset.key[-1])
        old_key, new_key = (keys.compared(name, side) for side in ("old", "new"))
        return f"""select * from ({old}) as old
            semi join (select distinct {new_key} as shared from ({new}) as new) as new
            on {old_key} is not distinct from shared"""

    def _same_key(self, *without: str) -> str:
        fields = [name for name in merge_columns.fields(self.dataset) if name not in without]
        pairs = zip(*(keys.of(self.dataset, side, fields) for side in ("old", "new")), strict=True)
        return " and ".join(f"({old}) is not distinct from ({new})" for old, new in pairs)


class UpdateFields(Rule):
    """A new row replaces the fields that its file maps, and leaves the rest."""

    def step(self, old: str, new: str, record: Import, earlier: list[Import]) -> str:
        return self._joined(old, new, self._same_key(), record, earlier)

    def _joined(
        self,
        old: str,
        new: str,
        match: str,
        record: Import,
        earlier: list[Import],
        handed_on: Collection[str] = (),
    ) -> str:
        """`handed_on` are kept columns that the new rows have from old rows that they replace."""
        fields = merge_columns.fields(self.dataset)
        as_first_given = ["arrival", "first_added_at", "source_system"]
        if PROMISES[0] in fields:
            as_first_given += FIRST_PROMISES
        columns = [f"coalesce(old.{name}, new.{name}) as {name}" for name in as_first_given]
        for name in ["last_added_at", *merge_columns.sources(self.dataset, record)]:
            columns.append(f"coalesce(new.{name}, old.{name}) as {name}")
        for name in fields:
            is_mapped = name in record.tables[self.dataset.name]
            for column in filter(None, [name, merge_columns.COMPANIONS.get(name)]):
                columns.append(f"{_updated(column) if is_mapped else f'old.{column}'} as {column}")
        columns += _kept_columns(record, earlier, handed_on)
        if "status_date" in fields:
            columns.append(f"{ALL_DATED_STATUSES} as dated_statuses")
        return (
            f"select {sql.listed(columns)} from ({old}) as old full join ({new}) as new on {match}"
        )


def _kept_columns(record: Import, earlier: list[Import], handed_on: Collection[str]) -> list[str]:
    """They are updated as fields are, but each side has only those of its own imports."""
    old = {name for each in earlier for name in each.kept_columns}
    columns = [f"coalesce(new.{kept.MARKER}, old.{kept.MARKER}) as {kept.MARKER}"]
    for name in sorted(old | set(record.kept_columns)):
        if name in handed_on:
            columns.append(f"coalesce(old.{name}, new.{name}) as {name}")
        elif name not in record.kept_columns:
            columns.append(f"old.{name} as {name}")
        else:
            columns.append(f"{_updated(name) if name in old else f'new.{name}'} as {name}")
    return columns


def _updated(name: str) -> str:
    if name == "client_id":
        # An order that lost its client could then pass to another without a question.
        return "coalesce(new.client_id, old.client_id)"
    if name == "event_id":
        return "coalesce(new.event_id, old.event_id)"
    if name == "currency":
        # Several currencies share a sign such as $, so a code that is known says more.
        is_sign = "length(new.currency) < 3 and length(old.currency) = 3"
        return f"if(new.arrival is null or ({is_sign}), old.currency, new.currency)"
    return f"if(new.arrival is null, old.{name}, new.{name})"


class UpdateLines(UpdateFields):
    """Lines are updated by their number. Without one, a file's lines replace the order's."""

    def step(self, old: str, new: str, record: Import, earlier: list[Import]) -> str:
        if record.adds_deliveries:
            # Such a file lacks the lines that were sent in full before, so it replaces none.
            new = deliveries.added_up(self.related(old, new), new)
            return self._joined(old, new, "old.arrival = new.partner", record, earlier)
        match = f"{SAME_ORDER} and old.line_id = new.line_id"
        lacking = sorted(
            {name for each in earlier for name in each.kept_columns} - set(record.kept_columns)
        )
        staying, arriving = _without_replaced_lines(old, new), _with_heritage(old, new, lacking)
        return self._joined(staying, arriving, match, record, earlier, lacking)

    def _overlap(self) -> str:
        return f"{SAME_ORDER} and (old.line_id = new.line_id) is not false"


def _without_replaced_lines(old: str, new: str) -> str:
    return f"""
        select old.* from ({old}) as old anti join (
            select company_id, order_id, count(line_id) as numbered from ({new}) group by all
        ) as new on {SAME_ORDER} and (old.line_id is null or new.numbered = 0)"""


def _with_heritage(old: str, new: str, lacking: list[str]) -> str:
    """A replaced line without a number hands on, by product, its first promise and the kept
    columns that the new file lacks."""
    of_both = [f"coalesce(old.{name}, new.{name}) as {name}" for name in FIRST_PROMISES]
    of_both.append(f"coalesce(new.{kept.MARKER}, old.{kept.MARKER}) as {kept.MARKER}")
    of_old = "".join(f", old.{name}" for name in lacking)
    latest = sql.listed(
        [
            *(
                f"arg_max({name}, {name.removesuffix('_import')}.wall) as {name}"
                for name in FIRST_PROMISES
            ),
            *(f"arg_max({name}, arrival) as {name}" for name in (kept.MARKER, *lacking)),
        ]
    )
    return f"""
        select new.* replace ({sql.listed(of_both)}) {of_old}
        from ({new}) as new left join (
            select company_id, order_id, variant_id, count(line_id) as numbered, {latest}
            from ({old}) group by all
        ) as old on {SAME_ORDER} and old.variant_id is not distinct from new.variant_id
            and (new.line_id is null or old.numbered = 0)"""


class UpdateEvents(UpdateFields):
    """Events are updated by their number or, without one, by the fields that both files have."""

    def step(self, old: str, new: str, record: Import, earlier: list[Import]) -> str:
        field_sets = {frozenset(each.tables[self.dataset.name]) for each in [*earlier, record]}
        # With kept columns, or one that was deleted, events can be alike in all their fields.
        may_be_alike = any(each.kept_columns or each.revision for each in [*earlier, record])
        if len(field_sets) > 1 or may_be_alike:
            return self._joined(
                old, _with_partners(old, new), "old.arrival = new.partner", record, earlier
            )
        # Of an event that is exported with its number and without, the numbered copy stays.
        staying, added = (
            _unless_numbered("old", old, "new", new),
            _unless_numbered("new", new, "old", old),
        )
        return self._joined(staying, added, self._same_key(), record, earlier)

    def unseen(self, old: str, new: str) -> str:
        unnumbered = "(old.event_id is null or new.event_id is null)"
        return f"""select new.* from (
            select new.* from ({new}) as new anti join ({old}) as old on {SAME_EVENT_ID}
        ) as new anti join ({old}) as old on {_same_event()} and {unnumbered}"""


def _same_event() -> str:
    details_agree = " and ".join(
        f"""(old.{name} is not distinct from new.{name}
            or old.{name}_import is null or new.{name}_import is null)"""
        for name in EVENT_DETAILS
    )
    return f"""{SAME_ORDER} and instant(old.event_ts) = instant(new.event_ts)
        and old.state = new.state and {details_agree}"""


def _unless_numbered(side: str, rows: str, other_side: str, others: str) -> str:
    return f"""
        select * from ({rows}) where event_id is not null
        union all
        select {side}.* from (from ({rows}) where event_id is null) as {side}
        anti join (from ({others}) where event_id is not null) as {other_side} on {_same_event()}"""


def _with_partners(old: str, new: str) -> str:
    """Gives each new event the old one that it is. Of several that agree, first goes with first."""
    return f"""
        select * from ({new}) left join (
            select new.arrival, old.arrival as partner
            from ({old}) as old inner join ({new}) as new on {SAME_EVENT_ID}
            union all
            select new.arrival, old.arrival as partner
            from (
                select old.* from ({old}) as old anti join ({new}) as new on {SAME_EVENT_ID}
            ) as old inner join (
                select new.* from ({new}) as new anti join ({old}) as old on {SAME_EVENT_ID}
            ) as new on {_same_event()} and (old.event_id is null or new.event_id is null)
            qualify row_number() over (partition by new.arrival order by old.arrival)
                = row_number() over (partition by old.arrival order by new.arrival)
        ) using (arrival)"""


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
        return f"""
            {_sales_not_in(old_sales, by_number=sales, by_day=replacing)}
            union all by name
            select old.* replace (null::double as quantity, null::varchar as sale_id)
            from (from ({old}) where in_stock is not null) as old
            anti join (from ({new}) where in_stock is not null) as new on {self._same_key()}
            union all by name {new}"""

    def unseen(self, old: str, new: str) -> str:
        return _sales_not_in(new, by_number=old, by_day=old)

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
            select {POSITION}, local_day(sale_date) as sold_on,
                count(sale_id) < count(*) as has_unnumbered
            from ({by_day}) group by all
        ) as days
            on days.organization_id = sales.organization_id and days.variant_id = sales.variant_id
            and days.shop_id = sales.shop_id and days.sold_on = local_day(sales.sale_date)
            and (sales.sale_id is null or days.has_unnumbered)"""


def for_dataset(dataset: Dataset) -> Rule:
    rules: dict[LaterFile, type[Rule]] = {
        LaterFile.UPDATES: UpdateFields,
        LaterFile.UPDATES_LINES: UpdateLines,
        LaterFile.UPDATES_EVENTS: UpdateEvents,
        LaterFile.REPLACES: ReplaceRows,
        LaterFile.REPLACES_SALES: ReplaceSales,
        # Only its latest file is merged, so this only counts what is new in it.
        LaterFile.IS_THE_LIST: UpdateFields,
    }
    return rules[dataset.later](dataset)
