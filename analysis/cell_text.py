"""SQL for the text that a list shows in a cell, so that a search can find it."""

from analysis import words
from warehouse import sql
from warehouse.metrics.columns import Column, Unit

# The screen's tables and DuckDB's printf both read these.
NUMBER_FORMATS = {
    Unit.PERCENT: "%.1f%%",
    Unit.POINTS: "%+.1f",
    Unit.MONEY: "%,.2f",
    Unit.QUANTITY: "%,.2f",
    Unit.SHARE: "%.2f",
}
USUAL_FORMAT, WHOLE_FORMAT = "%,.1f", "%,.0f"
# These units lose their decimals in a column that has only whole numbers.
WITH_FIXED_DECIMALS = (Unit.PERCENT, Unit.POINTS, Unit.MONEY, Unit.SHARE)
# These are never rounded, or a line would not multiply out.
MULTIPLIED = ("unit_cost", "order_qty", "units_ordered")
SHOWN_AS_PERCENT = "late_risk"
# By DuckDB's names for types.
TIMES, FRACTIONS = ("date", "timestamp"), ("double", "float", "decimal")
INTEGERS = ("tinyint", "integer", "bigint", "hugeint")


def in_words(column: Column, kind: str) -> str:
    """Returns SQL that words a flag or a code, and leaves any other value as it is."""
    name = sql.identifier(column.name)
    if kind == "boolean":
        return f"case {name} when true then 'Yes' when false then 'No' end"
    if column.unit is Unit.CODE:
        cases = " ".join(f"when '{code}' then '{word}'" for code, word in words.CODES.items())
        return f"case {name} {cases} else upper({name}[1]) || replace({name}[2:], '_', ' ') end"
    return name


def spellings(column: Column, kind: str, is_working: bool) -> list[str]:
    """Returns SQL for the cell as it is shown, and for the plainer way in which one may type it."""
    name = sql.identifier(column.name)
    if kind in TIMES:
        time = f"if({name} = {name}::date, '', strftime({name}, ', %H:%M'))"
        return [f"strftime({name}, '%-d %b %Y') || {time}", f"{name}::date::varchar"]
    if kind in (*FRACTIONS, *INTEGERS):
        shown = _number(column, kind, is_working)
        return [shown, f"replace({shown}, ',', '')"]
    plain = [f"{name}::varchar"] if column.unit is Unit.CODE else []
    return [f"({in_words(column, kind)})::varchar", *plain]


def _number(column: Column, kind: str, is_working: bool) -> str:
    number = f"{sql.identifier(column.name)}::double"
    if column.unit is Unit.HOURS:
        return _duration(number, is_working)
    if column.name == SHOWN_AS_PERCENT:
        return f"printf('%.0f%%', round({number} * 100))"
    pattern = NUMBER_FORMATS.get(column.unit, USUAL_FORMAT)
    if kind in INTEGERS and column.unit not in WITH_FIXED_DECIMALS:
        pattern = WHOLE_FORMAT
    # A browser rounds an exact half away from zero, and printf rounds it to an even digit.
    return f"printf('{pattern}', nextafter({number}, 2 * {number}))"


def _duration(hours: str, is_working: bool) -> str:
    """Returns SQL for the same text as `words.duration` gives. A test compares the two."""
    return f"""case
        when {hours} > 0 and {hours} < 1 / 60 then printf('%.0f s', {hours} * 3600)
        when {hours} > 0 and {hours} < 0.5 then printf('%.0f min', {hours} * 60)
        when {hours} < 72 or {is_working} then printf('%,.1f h', {hours})
        else printf('%,.1f days', {hours} / 24) end"""
