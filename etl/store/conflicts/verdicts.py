"""The rules for whose value wins, as SQL on a row of the table `compared`."""

from enum import StrEnum, auto

from etl.store.conflicts.changes import Change
from etl.store.records import Precedence


class Verdict(StrEnum):
    # The import says nothing else, so the value stays on record as the earlier import's.
    AGREES = auto()
    STAYS = auto()
    # Only the user can tell which is right.
    ASKS = auto()
    GOES_IN = auto()


def rules(has_times: bool) -> str:
    """SQL for the verdict on a value. The first rule that fits decides."""
    sends_less = f"change in ('{Change.ZEROES_UNITS}', '{Change.LOWERS_UNITS}')"
    return f"""case
        when change in ('{Change.SAME}', '{Change.LACKS}') then '{Verdict.AGREES}'
        when change = '{Change.CORRECTS}' then '{Verdict.GOES_IN}'
        when {sends_less} and not {has_times} then '{Verdict.ASKS}'
        when change in ('{Change.TAKES_BACK}', '{Change.ZEROES_UNITS}') then '{Verdict.STAYS}'
        when is_newer then if(is_pull, '{Verdict.STAYS}', '{Verdict.ASKS}')
        when {sends_less} and is_as_current then '{Verdict.ASKS}'
        else '{Verdict.GOES_IN}' end"""


def is_one_of(*verdicts: Verdict) -> str:
    return f"list_contains({list(map(str, verdicts))}, verdict)"


def is_retained(precedence: Precedence) -> str:
    """Whether the stored value stays, by the rules and by what is known of the import."""
    return f"""({is_one_of(Verdict.AGREES, Verdict.STAYS)} or (is_newer and {precedence.is_older})
        or list_contains({precedence.yields_to}::integer[], import_id))"""
