"""Decides which stored values a file leaves alone because they are newer, and says so."""

from etl.problems import Question, WarningKind
from etl.reconcile.batch import Batch
from etl.store import merge, saved_sources
from etl.store.conflicts import candidates, comparison, pairing, verdicts
from etl.store.conflicts.candidates import BY_ORDER, Candidate, Candidates
from etl.store.conflicts.changes import Change
from etl.store.conflicts.verdicts import Verdict
from etl.store.order_keys import Keys
from etl.store.records import Precedence
from etl.store.watermarks import NO_WATERMARK
from warehouse import sql
from warehouse.catalogue import kept
from warehouse.catalogue.fields import FIELDS
from workspace.plurals import counted, some

NAME, OLDER, UNDO = "behind", "older", "undo"
TITLE = "Which values are right?"
CHOICES = {
    OLDER: "The stored ones. This is an older export, which only adds what is not stored yet.",
    UNDO: "This file's. They replace the stored ones.",
}
MOST_EXAMPLES, MOST_NAMED = 5, 3
ASKS = verdicts.is_one_of(Verdict.ASKS)
TAKES_BACK = f"change in ('{Change.TAKES_BACK}', '{Change.ZEROES_UNITS}')"


def reconcile(batch: Batch) -> None:
    """Sets the record's precedence, or raises the question `behind`."""
    record, workspace = batch.record, batch.log.workspace
    if not comparison.datasets_of(record):
        return
    given = batch.answers.given(NAME) or _answer_to_same_file(batch)
    if given == UNDO:
        record.merged_before = None
    live = list(saved_sources.active_sync_states(workspace))
    precedence = Precedence(pulled_at=saved_sources.last_pulls(workspace), live_sources=live)
    found = _compare(batch, precedence)
    if found is None:
        return
    if given == UNDO:
        _take_all(batch, found)
    elif batch.pull:
        # Most pulls hold nothing back, and then merging them need not compare anything again.
        if _candidates_where(batch, found, verdicts.is_retained(precedence)):
            record.precedence = precedence
            _say_what_stays(batch, found, precedence)
    else:
        _decide(batch, found, precedence, given)
        record.precedence = precedence
        batch.retains_nothing = not _candidates_where(
            batch, found, verdicts.is_retained(precedence)
        )
        _report_on_file(batch, found, precedence)


def _answer_to_same_file(batch: Batch) -> str | None:
    """Returns the answer of the import that this file corrects.

    A correction of how a file is read keeps the file's precedence.
    """
    earlier = [each for each in batch.imports if each.import_id in batch.record.replaces]
    if batch.pull or not earlier:
        return None
    if precedence := earlier[-1].precedence:
        return OLDER if precedence.is_older else None
    return earlier[-1].reading.answers.get(NAME)


def _compare(batch: Batch, precedence: Precedence) -> Candidates | None:
    """Makes the table `compared`, unless no stored import can be in the file's way."""
    connection, log, record = batch.connection, batch.log, batch.record
    zone, earlier = batch.config.zone, batch.others
    if record.merged_before:
        place = next(each for each in batch.imports if each.import_id == record.merged_before)
        earlier = [each for each in earlier if each.position < place.position]
    found = candidates.of(connection, log, zone, record, batch.tables, earlier, precedence)
    if not found.by_position:
        return None
    record.is_backfill = any(e.is_newer and not e.is_other for e in found.by_position.values())
    keys = Keys.of(log, batch.others, record.direction)
    old = merge.orders_with_lines(connection, log, earlier, zone, keys, "from typed")
    new = {name: batch.new(name) for name in comparison.datasets_of(record)}
    comparison.compare(connection, batch.config, record, found, old, new)
    return found


def _take_all(batch: Batch, found: Candidates) -> None:
    overridden = verdicts.is_one_of(Verdict.ASKS, Verdict.STAYS)
    if _candidates_where(batch, found, overridden):
        batch.answers.to(_question(batch, found, overridden), UNDO)
        batch.record.answered_for = _other_layouts(_candidates_where(batch, found, ASKS))


def _decide(batch: Batch, found: Candidates, precedence: Precedence, given: str | None) -> None:
    """Fills in `precedence`, by the user's answer or by what the file itself shows."""
    # An export that lacks what a more current one of its own layout has is plainly older.
    lags = _candidates_where(batch, found, f"{TAKES_BACK} and is_newer and not is_other")
    answer = given or (OLDER if lags else None)
    if doubtful := _candidates_where(batch, found, ASKS):
        question = _question(batch, found, ASKS)
        answer = batch.answers.to(question, answer or _remembered(batch, doubtful))
        batch.record.answered_for = [] if lags and not given else _other_layouts(doubtful)
    if answer == OLDER:
        precedence.is_older = True
        precedence.yields_to = [each.record.import_id for each in doubtful if not each.is_newer]


def _other_layouts(doubtful: list[Candidate]) -> list[int]:
    return sorted({each.layout for each in doubtful if each.is_other})


def _remembered(batch: Batch, doubtful: list[Candidate]) -> str | None:
    """Returns the remembered answer for these imports, if there is one.

    Two exports of one layout can be either way round, so only another layout's answer holds.
    """
    if not all(each.is_other for each in doubtful):
        return None
    answers = {
        batch.remembered(NAME, [each for each in batch.imports if layout in each.answered_for])
        for layout in _other_layouts(doubtful)
    }
    return answers.pop() if len(answers) == 1 else None


def _is_held_back(precedence: Precedence) -> str:
    return f"{verdicts.is_retained(precedence)} and verdict <> '{Verdict.AGREES}'"


def _say_what_stays(batch: Batch, found: Candidates, precedence: Precedence) -> bool:
    """Warns of the stored values that stay, and returns whether there are any."""
    staying = _candidates_where(batch, found, _is_held_back(precedence))
    if not staying:
        return False
    newer = [each for each in staying if each.is_newer or not each.is_other]
    opening = f"It is an older export than {_titles(newer)}. " if newer else ""
    orders, (example, *_) = _examples(batch, found, _is_held_back(precedence))
    batch.record.warn(
        WarningKind.OLDER_EXPORT,
        f"{opening}Stored values stay in {counted(orders, 'order')}, and the rest goes in. "
        f"For example, {example[0].lower()}{example[1:]}",
    )
    return True


def _report_on_file(batch: Batch, found: Candidates, precedence: Precedence) -> None:
    """Says what stays, offers the other answer, and records which sources the file outdates."""
    is_asked = any(question.name == NAME for question, _ in batch.answers.answered)
    if _say_what_stays(batch, found, precedence) and not is_asked:
        batch.answers.to(_question(batch, found, _is_held_back(precedence)), OLDER)
    goes_in = f"not {verdicts.is_retained(precedence)}"
    replaced = _candidates_where(batch, found, f"{goes_in} and change <> '{Change.CORRECTS}'")
    sources = {each.record.source for each in replaced if each.record.source}
    batch.record.outdates = sorted(sources)
    _warn_of_corrections(batch, found, goes_in)
    _warn_of_lost_products(batch, found, goes_in)


def _warn_of_corrections(batch: Batch, found: Candidates, goes_in: str) -> None:
    """Warns of the values that a file with older dates changes.

    Without a conflict the file counts as a correction, and the user must hear what it does.
    """
    corrects = f"change = '{Change.CORRECTS}' and is_newer and not is_other and {goes_in}"
    if newer := _candidates_where(batch, found, corrects):
        orders, (example, *_) = _examples(batch, found, corrects)
        batch.record.warn(
            WarningKind.CHANGES_STORED,
            f"Its dates end before those of {_titles(newer)}, and it changes "
            f"{counted(orders, 'order')}. If it is an older export, remove it. {example}",
        )


def _warn_of_lost_products(batch: Batch, found: Candidates, goes_in: str) -> None:
    loses = f"field = '{pairing.WHICH_LINES}' and change = '{Change.CORRECTS}' and {goes_in}"
    orders, _ = _examples(batch, found, loses)
    if orders:
        batch.record.warn(
            WarningKind.CHANGES_STORED,
            "It has quantities without products, which replace the lines of "
            f"{counted(orders, 'order')}. To keep them, add it again without its quantities.",
        )


def _question(batch: Batch, found: Candidates, condition: str) -> Question:
    orders, examples = _examples(batch, found, condition)
    lacks_times = "" if found.has_times else " It has no times that would say how old it is."
    opening = f"The file differs from what is stored in {counted(orders, 'order')}.{lacks_times}"
    return Question(NAME, "\n  ".join([opening, *examples]), TITLE, CHOICES)


def _examples(batch: Batch, found: Candidates, condition: str) -> tuple[int, list[str]]:
    """How many orders have such a row in `compared`, and the first few rows in words."""
    chosen = f"from compared where {condition}"
    orders = sql.value(batch.connection, f"select count(distinct ({BY_ORDER})) {chosen}")
    rows = batch.connection.execute(f"""
        select distinct order_id, field, stored_text, given_text, given_by {chosen}
        order by {TAKES_BACK} desc, order_id, field, stored_text, given_text, given_by
        limit {MOST_EXAMPLES}""").fetchall()
    return orders, [
        f"Order {order_id}: {_label(field)} is {stored or 'empty'} in "
        f"{_titles([found.by_position[given_by]])}, and {given or 'empty'} here."
        for order_id, field, stored, given, given_by in rows
    ]


def _label(field: str) -> str:
    if field == pairing.WHICH_LINES:
        return "the content"
    own_name = field.removeprefix(kept.AMOUNT_PREFIX).removeprefix(kept.PREFIX)
    return f"“{FIELDS[field].label if field in FIELDS else own_name}”"


def _titles(named: list[Candidate]) -> str:
    records = [each.record for each in named]
    titles = [f"the source {each.source}" if each.source else each.title for each in records]
    return some(list(dict.fromkeys(titles)), MOST_NAMED)


def _candidates_where(batch: Batch, found: Candidates, condition: str) -> list[Candidate]:
    query = f"select distinct given_by from compared where {condition} order by given_by desc"
    return [found.by_position[place] for (place,) in batch.connection.execute(query).fetchall()]


def own_watermark(batch: Batch) -> float:
    """How current the file is. Stock and sales have no stages, and go by their latest date."""
    dataset = batch.dataset
    if dataset.has_stages:
        return batch.watermarks()[batch.record.import_id]
    if dataset.dated_by:
        query = f"select epoch(max(instant({dataset.dated_by}))) from typed"
        return sql.value(batch.connection, query) or NO_WATERMARK
    return NO_WATERMARK
