"""Units sent on a line that is already stored: are they its total, or one more delivery?"""

from etl.problems import Question
from etl.reconcile.batch import Batch
from etl.store import deliveries

NAME, LINES = "further_delivery", "order_lines"
CHOICES = {
    "add": "Further deliveries. Their units are added to what is stored. This is remembered.",
    "replace": "All that was sent. They replace what is stored. This is remembered.",
}


def reconcile(batch: Batch) -> None:
    """Sets whether the file's deliveries add to the stored ones."""
    fields = batch.record.tables.get(LINES, [])
    if "units_picked" not in fields or set(deliveries.DATES).isdisjoint(fields):
        return
    if not batch.holds(LINES):
        return
    facts = None if _is_answered_as_older_export(batch) else _doubtful_line(batch)
    remembered = batch.remembered(NAME)
    if facts or batch.answers.given(NAME) or remembered == "add":
        facts = facts or "The file may hold further deliveries of stored lines."
        question = Question(NAME, facts, "What are its units sent?", CHOICES)
        batch.record.adds_deliveries = batch.answers.to(question, remembered) == "add"


def _is_answered_as_older_export(batch: Batch) -> bool:
    """Whether the user has answered `behind` for a file that is not the latest.

    Whoever says which of two exports is right has said that they tell of the same delivery.
    """
    if not batch.answers.given("behind"):
        return False
    marks = batch.watermarks()
    return marks[batch.record.import_id] < max(marks.values())


def _doubtful_line(batch: Batch) -> str | None:
    """Describes a line whose later date has no more units, or just those the earlier lacks."""
    old, new = batch.related(LINES), batch.new(LINES)
    found = batch.connection.execute(f"""
        with lines as (
            select *, list_max(delivery_times) as given_at, list_max(stored.delivery_times)
                as stored_at
            from ({deliveries.paired(old, new)})
            where len(other_deliveries) > 0
                and not list_has_all(stored.delivery_times, delivery_times))
        select order_id, units_picked, given_at, stored.units_picked, stored_at from lines
        where (given_at > stored_at and units_picked <= stored.units_picked)
            or (given_at < stored_at and units_picked > stored.units_picked)
            or abs(units_picked + stored.units_picked - units_ordered) < 0.01
        order by order_id limit 1""").fetchall()
    if not found:
        return None
    order_id, given, given_at, stored, stored_at = found[0]
    return (
        f"A line of order {order_id} is stored with {stored:,.10g} sent on {stored_at:%Y-%m-%d}, "
        f"and this file has {given:,.10g} sent on {given_at:%Y-%m-%d}."
    )
