"""Sales for a day that is already stored: are they the whole day, or more of it?"""

from etl.problems import Question
from etl.reconcile.batch import Batch
from etl.store import merge_columns
from warehouse import sql
from warehouse.catalogue.datasets import POSITION_SQL

NAME = "smaller_day"
# Further sales seldom match or exceed the stored ones on this many positions and days at once.
ENOUGH_TO_BE_WHOLE = 3
CHOICES = {
    "add": "Further sales. They are added to what is stored. This is remembered.",
    "replace": "The whole day. They replace what is stored. This is remembered.",
}


def reconcile(batch: Batch) -> None:
    """Sets whether the file's sales add to the stored ones."""
    if not batch.holds("sales"):
        return
    connection = batch.connection
    connection.execute(f"create or replace table stored_days as {_stored_days(batch)}")
    deepest_cut = connection.execute("""
        select strftime(sold_on, '%-d %B %Y'), stored, given,
            (stored > 0 and given < stored / 2) or is_of_two_sources
        from stored_days order by 4 desc, stored - given desc, sold_on limit 1""").fetchall()
    if not deepest_cut:
        return
    day, stored, given, is_smaller = deepest_cut[0]
    answer, remembered = batch.answers.given(NAME), batch.remembered(NAME)
    if not (is_smaller or answer or remembered == "add"):
        return
    facts = (
        f"For {day} the file has {given:,.10g} units, where {stored:,.10g} are stored for the "
        "same products and shops."
    )
    repeated = sql.value(
        connection, "select if(bool_and(is_whole), sum(positions), 0) from stored_days"
    )
    if remembered == "add" and repeated >= ENOUGH_TO_BE_WHOLE:
        remembered = None
        facts += " Such files are usually added, but this one holds at least all that is stored."
    question = Question(NAME, facts, "What are its sales?", CHOICES)
    batch.record.adds_to_days = batch.answers.to(question, remembered) == "add"


def _stored_days(batch: Batch) -> str:
    """The days on which the file would replace sales by their day and not by their number."""

    def totals(rows: str) -> str:
        return f"""select {POSITION_SQL}, local_day(sale_date) as sold_on, sum(quantity) as units,
            count(sale_id) < count(*) as has_unnumbered,
            bool_or(prefix(batch, 'source')) as is_pulled
            from ({rows}) where quantity is not null group by all"""

    # A source's own days are simply replaced. Two sources would replace each other's in turn.
    own = sql.literal(merge_columns.batch(batch.record))
    others = f"from ({batch.old('sales')}) where batch <> {own}"
    return f"""
        with new as ({totals(batch.new("sales"))}),
        old as (
            from ({totals(others)})
            semi join new using (organization_id, shop_id, sold_on))
        select sold_on,
            sum(old.units) filter (new.units is not null) as stored,
            sum(new.units) as given,
            count(old.units) as positions,
            coalesce(bool_or(old.is_pulled and new.is_pulled), false) as is_of_two_sources,
            bool_and(old.units is null or coalesce(new.units >= old.units, false)) as is_whole
        from old full join new using ({POSITION_SQL}, sold_on)
        group by sold_on
        having bool_or(old.units is not null and new.units is not null
            and (old.has_unnumbered or new.has_unnumbered))"""
