"""Decides which stored values a file leaves alone because they are newer, and says so."""

from etl.problems import NoteKind, Question
from etl.settling import corrections
from etl.settling.arrival import Arrival
from etl.store import merge, saved_sources
from etl.store.conflicts import comparison, held, rivals
from etl.store.conflicts.changes import CONFLICTS, Change, is_one_of
from etl.store.conflicts.rivals import Rival, Rivals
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
IS_CONFLICT = is_one_of(*CONFLICTS)
TAKES_BACK = f"change = '{Change.TAKES_BACK}'"


def settle(arrival: Arrival) -> None:
    """Sets the record's precedence, or raises the question `behind`."""
    record = arrival.record
    if not comparison.datasets_of(record):
        return
    given = arrival.answers.given(NAME) or _answer_to_same_file(arrival)
    if given == UNDO:
        record.merged_before = None
    precedence = Precedence(pulled_at=saved_sources.last_pulls(arrival.log.home))
    found = _compare(arrival, precedence)
    if found is None:
        return
    if given == UNDO:
        _take_all(arrival, found)
        return
    if not arrival.pull:
        _decide(arrival, found, precedence, given)
    stays = held.stays(precedence, found)
    if _rivals_where(arrival, found, stays):
        record.precedence = precedence
    _say_what_stays(arrival, found, precedence)
    if not arrival.pull:
        replaced = _rivals_where(arrival, found, f"{IS_CONFLICT} and not {stays}")
        record.outdates = sorted({each.record.source for each in replaced if each.record.source})
        _note_corrections(arrival, found, stays)


def _answer_to_same_file(arrival: Arrival) -> str | None:
    """A correction of how a file is read keeps what the user said about it."""
    earlier = [each for each in arrival.imports if each.import_id in arrival.record.replaces]
    if arrival.pull or not earlier:
        return None
    answer = corrections.earlier_answer(arrival, NAME)
    # An `undo` that was only remembered takes no date back.
    return None if answer == UNDO and earlier[-1].precedence else answer


def _compare(arrival: Arrival, precedence: Precedence) -> Rivals | None:
    """Makes the table `compared`, unless no stored import can be in the file's way."""
    connection, log, record = arrival.connection, arrival.log, arrival.record
    zone, earlier = arrival.config.zone, arrival.others
    if record.merged_before:
        place = next(each for each in arrival.imports if each.import_id == record.merged_before)
        earlier = [each for each in earlier if each.position < place.position]
    found = rivals.of(connection, log, zone, record, arrival.tables, earlier, precedence.pulled_at)
    if not found.by_position:
        return None
    record.is_backfill = any(e.is_newer and not e.is_other for e in found.by_position.values())
    keys = Keys.of(log, arrival.others)
    old = merge.orders_with_lines(connection, log, earlier, zone, keys, "from typed")
    new = {name: arrival.new(name) for name in comparison.datasets_of(record)}
    comparison.compare(connection, arrival.config, record, found, old, new)
    return found


def _in_doubt(found: Rivals) -> str:
    """The condition on `compared` for the conflicts that only the user can settle."""
    with_files = f"""not is_pull and not {TAKES_BACK} and (
        (is_newer and {IS_CONFLICT}) or (is_as_current and change = '{Change.LOWERS_UNITS}'))"""
    return f"(({with_files}) or {held.sends_less_undated(found)})"


def _take_all(arrival: Arrival, found: Rivals) -> None:
    is_overridden = f"{_in_doubt(found)} or {TAKES_BACK} or (is_newer and {IS_CONFLICT})"
    if _rivals_where(arrival, found, is_overridden):
        arrival.answers.to(_question(arrival, found, is_overridden), UNDO)
        doubtful = _rivals_where(arrival, found, _in_doubt(found))
        arrival.record.answered_for = _other_layouts(doubtful)


def _decide(arrival: Arrival, found: Rivals, precedence: Precedence, given: str | None) -> None:
    """Fills in `precedence`, by the user's answer or by what the file itself shows."""
    in_doubt = _in_doubt(found)
    doubtful = _rivals_where(arrival, found, in_doubt)
    answer = given or _remembered(arrival, doubtful)
    # An export that lacks what has happened since is older, whatever else it differs in.
    lags = f"{TAKES_BACK} and not {held.sends_less_undated(found)}"
    precedence.is_older = bool(_rivals_where(arrival, found, f"{lags} and is_newer"))
    if not _rivals_where(arrival, found, is_one_of(Change.FILLS, Change.ADVANCES)):
        alike = _rivals_where(arrival, found, f"{lags} and not is_other and not is_newer")
        precedence.yields_to = [each.record.import_id for each in alike]
    undecided = [
        each
        for each in doubtful
        if not (precedence.is_older and each.is_newer)
        and each.record.import_id not in precedence.yields_to
    ]
    if _rivals_where(arrival, found, held.sends_less_undated(found)):
        undecided = doubtful
    if undecided or (doubtful and answer):
        answer = arrival.answers.to(_question(arrival, found, in_doubt), answer)
        arrival.record.answered_for = _other_layouts(doubtful)
    if answer == UNDO:
        precedence.is_older, precedence.yields_to = False, []
    elif answer == OLDER:
        precedence.is_older = True
        precedence.yields_to += [each.record.import_id for each in doubtful if not each.is_newer]


def _other_layouts(doubtful: list[Rival]) -> list[int]:
    return sorted({each.layout for each in doubtful if each.is_other})


def _remembered(arrival: Arrival, doubtful: list[Rival]) -> str | None:
    """Two exports of one layout can be either way round, so only another layout's answer holds."""
    if not all(each.is_other for each in doubtful):
        return None
    answers = {
        arrival.remembered(NAME, [each for each in arrival.imports if layout in each.answered_for])
        for layout in _other_layouts(doubtful)
    }
    return answers.pop() if len(answers) == 1 else None


def _say_what_stays(arrival: Arrival, found: Rivals, precedence: Precedence) -> None:
    differs = f"{held.stays(precedence, found)} and change <> '{Change.SAME}'"
    staying = _rivals_where(arrival, found, differs)
    if not staying:
        return
    newer = [each for each in staying if each.is_newer or not each.is_other]
    opening = f"It is an older export than {_titles(newer)}. " if newer else ""
    orders, (example, *_) = _examples(arrival, found, differs)
    arrival.record.note(
        NoteKind.OLDER_EXPORT,
        f"{opening}Stored values stay in {counted(orders, 'order')}, and the rest goes in. "
        f"For example, {example[0].lower()}{example[1:]}",
    )
    is_asked = any(question.name == NAME for question, _ in arrival.answers.settled)
    if not (is_asked or arrival.pull):
        # The user is offered the other answer.
        arrival.answers.to(_question(arrival, found, differs), OLDER)


def _note_corrections(arrival: Arrival, found: Rivals, stays: str) -> None:
    """Without a conflict the file counts as a correction, and the user must hear what it does."""
    corrects = f"change = '{Change.CORRECTS}' and is_newer and not is_other and not {stays}"
    if newer := _rivals_where(arrival, found, corrects):
        orders, (example, *_) = _examples(arrival, found, corrects)
        arrival.record.note(
            NoteKind.CHANGES_STORED,
            f"Its dates end before those of {_titles(newer)}, and it changes "
            f"{counted(orders, 'order')}. If it is an older export, remove it. {example}",
        )


def _question(arrival: Arrival, found: Rivals, condition: str) -> Question:
    orders, examples = _examples(arrival, found, condition)
    lacks_times = "" if found.has_times else " It has no times that would say how old it is."
    opening = f"The file differs from what is stored in {counted(orders, 'order')}.{lacks_times}"
    return Question(NAME, "\n  ".join([opening, *examples]), TITLE, CHOICES)


def _examples(arrival: Arrival, found: Rivals, condition: str) -> tuple[int, list[str]]:
    """How many orders have such a row in `compared`, and the first few rows in words."""
    chosen = f"from compared where {condition}"
    orders = sql.value(
        arrival.connection, f"select count(distinct (company_id, order_id)) {chosen}"
    )
    rows = arrival.connection.execute(f"""
        select distinct order_id, field, stored_text, given_text, given_by {chosen}
        order by {TAKES_BACK} desc, order_id, field, stored_text, given_text, given_by
        limit {MOST_EXAMPLES}""").fetchall()
    return orders, [
        f"Order {order_id}: {_label(field)} is {stored or 'empty'} in "
        f"{_titles([found.by_position[given_by]])}, and {given or 'empty'} here."
        for order_id, field, stored, given, given_by in rows
    ]


def _label(field: str) -> str:
    if field == comparison.WHICH_LINES:
        return "the list of products"
    return f"“{FIELDS[field].label if field in FIELDS else field.removeprefix(kept.PREFIX)}”"


def _titles(named: list[Rival]) -> str:
    records = [each.record for each in named]
    titles = [f"the source {each.source}" if each.source else each.title for each in records]
    return some(list(dict.fromkeys(titles)), MOST_NAMED)


def _rivals_where(arrival: Arrival, found: Rivals, condition: str) -> list[Rival]:
    query = f"select distinct given_by from compared where {condition} order by given_by desc"
    return [found.by_position[place] for (place,) in arrival.connection.execute(query).fetchall()]


def own_watermark(arrival: Arrival) -> float:
    """How current the file is. Stock and sales have no stages, and go by their latest date."""
    dataset = arrival.dataset
    if dataset.has_stages:
        return arrival.watermarks()[arrival.record.import_id]
    if dataset.dated_by:
        query = f"select epoch(max(instant({dataset.dated_by}))) from typed"
        return sql.value(arrival.connection, query) or NO_WATERMARK
    return NO_WATERMARK
