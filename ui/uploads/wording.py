"""A file's problem in the words of the browser: its facts, and what to do in the upload form."""

from collections.abc import Iterable

from etl.problems import Action, Problem, Remedy
from warehouse.catalogue.fields import FIELDS

# The form has controls that speak for themselves for the other actions.
ACTIONS = {
    Action.MAP: "choose the column for {label}",
    Action.UNMAP: "set the column of {label} to “Not used”",
    Action.SET: "give one {label} for all rows",
    Action.KEEP: "set the column {label} to “Custom column, to filter by”",
    Action.SUM_ONCE: "choose “Once for each order” above for {label}",
    Action.SUM_ROWS: "choose “On every row” above for {label}",
    Action.FILL_DOWN: "choose the column {label} above, where empty cells are filled",
    Action.SCALE_CENTS: "choose “In cents” for {label}, and add the earlier files again so",
    Action.SPLIT: "add the file once for each {label}, keeping only its rows",
    Action.EXPLAIN_WORD: "say above what it means",
    Action.CHOOSE_DATASET: "choose that beside the file's name",
    Action.NAME_ENCODING: "choose above what its letters are",
}


def of(problem: Problem) -> str:
    return "\n".join([str(problem), *remedies(problem.remedies)])


def remedies(offered: Iterable[Remedy]) -> list[str]:
    return [
        remedy.sentence(ACTIONS[remedy.action].format(label=_label(remedy.field)))
        for remedy in offered
        if remedy.action in ACTIONS
    ]


def _label(field: str) -> str:
    return f"“{FIELDS[field].label if field in FIELDS else field}”"
