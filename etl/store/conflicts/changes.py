"""SQL for what a given value would do to a stored one."""

from enum import StrEnum, auto

from warehouse.catalogue.datasets import DAY_COUNTS, PROGRESS_TIMES, PROMISES

STATUS, UNITS_SENT = "order_status", "units_picked"
DATES = (*PROGRESS_TIMES, *PROMISES)
# The stage dates, promises, statuses and quantities. Only a change to these is a conflict.
GUARDED = (
    *(*DATES, *DAY_COUNTS, STATUS, "item_status", "is_on_time", "is_in_full", "is_otif"),
    *("units_ordered", UNITS_SENT),
)
# Open and placed both mean that nothing is done yet, so neither is below the other.
STATUS_RANK = """case meaning
    when 'cancelled' then 7 when 'open' then 1 else status_stage(meaning) end"""


class Change(StrEnum):
    SAME = auto()
    # The import has no column for a value of the line that it replaces.
    LACKS = auto()
    # Another value of a field that is not guarded, such as the carrier.
    CORRECTS = auto()
    # The rest are conflicts. This one clears a date or lowers a status.
    TAKES_BACK = auto()
    ZEROES_UNITS = auto()
    LOWERS_UNITS = auto()
    DIFFERS = auto()


def of(name: str) -> str:
    """The change to this field, or null where the stored cell is empty and that says nothing.

    It reads `stored` and `given`, their `stored_rank` and `given_rank` if they are statuses,
    `was_cleared`, and the candidate's `is_other`.
    """
    cases = [
        (_is_same(name), Change.SAME),
        *_setbacks(name),
        ("true", Change.DIFFERS if name in GUARDED else Change.CORRECTS),
    ]
    otherwise = " ".join(f"when {case} then '{change}'" for case, change in cases)
    return f"case when stored is null and not was_cleared then null {otherwise} end"


def _is_same(name: str) -> str:
    """SQL for whether the stored and the given value are the same.

    Two systems have their own words for a status, and one may give only the day of a time.
    """
    if name in DATES:
        is_bare_day = "(is_bare_day(instant(stored)) or is_bare_day(instant(given)))"
        return f"""instant(stored) is not distinct from instant(given)
            or (is_other and {is_bare_day} and local_day(stored) = local_day(given))"""
    if name == STATUS:
        return "lower(stored) = lower(given) or (is_other and stored_rank = given_rank)"
    return "stored = given"


def _setbacks(name: str) -> list[tuple[str, Change]]:
    if name in DATES:
        return [("given is null", Change.TAKES_BACK)]
    if name == STATUS:
        return [("if(given is null, 1, given_rank) < stored_rank", Change.TAKES_BACK)]
    if name == UNITS_SENT:
        return [
            ("coalesce(given, 0) = 0 and stored > 0", Change.ZEROES_UNITS),
            ("given is null and stored = 0", Change.SAME),
            ("given < stored", Change.LOWERS_UNITS),
        ]
    return []


def in_words(name: str, value: str) -> str:
    """The value as a message shows it."""
    if name in DATES:
        return f"regexp_replace({value}.wall::varchar, '( 00:00)?:00$', '')"
    if name in ("units_ordered", UNITS_SENT, *DAY_COUNTS):
        return f"printf('%.10g', {value})"
    return f"{value}::varchar"
