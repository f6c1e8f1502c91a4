"""The rule for lines, which may lack a number."""

from etl.store import amount_entries, deliveries
from etl.store.merge_columns import FIRST_PROMISES
from etl.store.merge_rules.fields import ALL_DATED_STATUSES, UpdateFields, first_promises, kept_by
from etl.store.merge_rules.rule import SAME_ORDER
from etl.store.records import Import
from warehouse import sql
from warehouse.catalogue import kept


class UpdateLines(UpdateFields):
    """Lines are updated by their number. Without one, a file's lines replace the order's."""

    def step(self, old: str, new: str, record: Import, earlier: list[Import]) -> str:
        stored = kept_by(earlier, self.dataset.name)
        if record.adds_deliveries:
            amounts = sorted(filter(kept.is_amount, stored & set(record.kept_columns)))
            # Such a file lacks the lines that were sent in full before, so it replaces none.
            new = deliveries.added_up(self.related(old, new), new, amounts)
            return self._joined(old, new, "old.arrival = new.partner", record, earlier)
        match = f"{SAME_ORDER} and old.line_id = new.line_id"
        lacking = sorted(stored - set(record.kept_columns))
        texts = [name for name in lacking if not kept.is_amount(name)]
        staying, arriving = _without_replaced_lines(old, new), _with_heritage(old, new, texts)
        arriving = _with_amounts(old, arriving, list(filter(kept.is_amount, lacking)))
        arriving = _with_earlier_statuses(old, arriving)
        return self._joined(staying, arriving, match, record, earlier, lacking)

    def vanished(self, old: str, new: str, record: Import) -> str:
        return f"""select old.* from (from ({old}) where line_id is not null) as old
            anti join ({new}) as new on {SAME_ORDER} and old.line_id = new.line_id"""

    def _overlap(self) -> str:
        return f"{SAME_ORDER} and (old.line_id = new.line_id) is not false"


def _without_replaced_lines(old: str, new: str) -> str:
    return f"""
        select old.* from ({old}) as old anti join (
            select company_id, order_id, count(line_id) as numbered from ({new}) group by all
        ) as new on {SAME_ORDER} and (old.line_id is null or new.numbered = 0)"""


def _with_earlier_statuses(old: str, new: str) -> str:
    """Gives the lines that replace an order's lines every status that those have had."""
    return f"""
        select new.* replace (
            if(old.statuses is null, new.earlier_statuses,
                list_concat(old.statuses, new.earlier_statuses)) as earlier_statuses)
        from ({new}) as new left join (
            select company_id, order_id, bool_or(line_id is null) as has_unnumbered,
                list_sort(list(distinct status)) as statuses
            from (select *, unnest(list_append(earlier_statuses, order_status)) as status
                from ({old}))
            where status is not null group by company_id, order_id
        ) as old on {SAME_ORDER} and (new.line_id is null or old.has_unnumbered)"""


def _with_amounts(old: str, new: str, lacking: list[str]) -> str:
    """Hands the amounts of an order's replaced lines to its first new line, so none is lost."""
    if not lacking:
        return new
    is_first = "new.arrival = min(new.arrival) over (partition by new.company_id, new.order_id)"
    handed_on = sql.listed(f"if({is_first}, old.{name}, null) as {name}" for name in lacking)
    entries = sql.listed(f"{amount_entries.joined(name)} as {name}" for name in lacking)
    replaced = f"from ({old}) anti join ({_without_replaced_lines(old, new)}) using (arrival)"
    return f"""
        select new.*, {handed_on} from ({new}) as new left join (
            select company_id, order_id, {entries} from ({replaced}) group by company_id, order_id
        ) as old on {SAME_ORDER}"""


def _with_heritage(old: str, new: str, lacking: list[str]) -> str:
    """Gives each new line what the line without a number that it replaces hands on.

    That is, by product, its first promise, the dates of its statuses and the kept columns that the
    new file lacks.
    """
    of_both = [*first_promises(), f"{ALL_DATED_STATUSES} as dated_statuses"]
    of_both.append(f"coalesce(new.{kept.MARKER}, old.{kept.MARKER}) as {kept.MARKER}")
    of_old = "".join(f", old.{name}" for name in lacking)
    handed_on = (kept.MARKER, "dated_statuses", *lacking)
    latest = sql.listed(
        [
            *(
                f"arg_max({name}, {name.removesuffix('_import')}.wall) as {name}"
                for name in FIRST_PROMISES
            ),
            *(f"arg_max({name}, arrival) as {name}" for name in handed_on),
        ]
    )
    return f"""
        select new.* replace ({sql.listed(of_both)}) {of_old}
        from ({new}) as new left join (
            select company_id, order_id, variant_id, count(line_id) as numbered, {latest}
            from ({old}) group by all
        ) as old on {SAME_ORDER} and old.variant_id is not distinct from new.variant_id
            and (new.line_id is null or old.numbered = 0)"""
