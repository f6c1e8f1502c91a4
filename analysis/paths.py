"""The sequences of steps that orders take, and the steps that they take again."""

from itertools import groupby

from analysis import words
from analysis.query_context import QueryContext, Row
from analysis.words import Sentence, Strong
from workspace.plurals import counted

MOST_STEPS_NAMED = 14


def sentence(context: QueryContext) -> Sentence:
    total, commonest = context.total("end_to_end"), context.total("paths")
    opening = [
        f"{counted(total['orders'], 'order')} took ",
        Strong(counted(total["paths"], "path")),
    ]
    if total["paths"] == 1 or commonest["orders"] == 1:
        return [*opening, "."]
    return [*opening, f". The commonest has {words.percent(commonest['share_pct'])} of them."]


def steps_of(path: Row) -> list[str]:
    """Shortens a path: a step that comes several times in a row is named once.

    The end of a long path is cut off.
    """
    runs = [(step, len(list(same))) for step, same in groupby(path["path"].split(" > "))]
    named = [step if times == 1 else f"{step} ×{times}" for step, times in runs]
    if left_out := sum(times for _, times in runs[MOST_STEPS_NAMED:]):
        return [*named[:MOST_STEPS_NAMED], f"and {counted(left_out, 'more step')}"]
    return named


def facts_of(path: Row) -> Sentence:
    facts = [f", {counted(path['orders'], 'order')}, median {words.time_in(path, 'median_hrs')}"]
    if "on_time_pct" in path:
        facts.append(f", {words.percent(path['on_time_pct'])} on time")
    return [Strong(words.percent(path["share_pct"])), *facts]


def rework_sentence(context: QueryContext) -> Sentence:
    total, costliest = context.total("end_to_end"), context.total("rework")
    found = [
        "A step recurs in ",
        Strong(counted(total["reworked_orders"], "order")),
        f" ({words.percent(total['rework_pct'])}).",
    ]
    if not costliest.get("extra_hrs"):
        return found
    return [
        *found,
        " The most time goes into repeating ",
        Strong(costliest["state"]),
        f": {words.time_in(costliest, 'extra_hrs')} in all, over "
        f"{counted(costliest['orders'], 'order')}.",
    ]
