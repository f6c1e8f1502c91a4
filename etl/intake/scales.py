"""The factors that a file's numbers are multiplied by, such as 0.01 for amounts in cents."""

from etl import column_aliases
from etl.intake.stages import Mapped
from etl.intake.suggest.suggestion import Mapping
from etl.problems import Action, FileWarning, Question, Remedy, WarningKind, refusal
from etl.questions import Answers
from etl.readers.cells import Cells
from etl.store.records import ImportConfig
from warehouse import sql
from warehouse.catalogue.datasets import Dataset
from warehouse.catalogue.fields import FIELDS, Kind
from workspace.errors import Refused

SMALLEST, LARGEST = 0.000_001, 1_000_000
CENT = 0.01
QUESTION, AS_WRITTEN = "scale", "as_written"
OWNERS = ("client_id", "company_id", "organization_id")
# The price of a unit may well be a part of a cent.
TOTALS = ("order_value", "line_value")
# A spreadsheet may write whole cents as 1999.0 or 1,999.
DECIMALS = r"\d[.,]([1-9]|\d[1-9]|[1-9]0)\D*$"


def decide(
    cells: Cells, mapping: Mapping, asked: ImportConfig, before: ImportConfig
) -> dict[str, float]:
    """Gives each field the scale that is asked for, else its column's last one, else its header's.

    A column that was stored without a scale stays so, or its history would be in two units.
    A scale of 1 is kept only where the user has overruled the header.
    """
    of_columns = {
        column_aliases.reduce(columns[0]): before.scales.get(name)
        for name, columns in before.mapping.items()
        if columns and FIELDS[name].kind.can_be_scaled
    }
    found = {}
    for name, columns in mapping.items():
        if columns and FIELDS[name].kind.can_be_scaled:
            is_in_cents = _by_header(name, columns[0]) != 1 and of_amounts(cells, columns[0]) != 1
            usual = CENT if is_in_cents else None
            remembered = of_columns.get(column_aliases.reduce(columns[0]), usual)
            if remembered and asked.answers.get(QUESTION) == AS_WRITTEN:
                remembered = 1
            factor = asked.scales.get(name, remembered)
            if factor is not None and (factor != 1 or _by_header(name, columns[0]) != 1):
                found[name] = factor
    return found


def of_amounts(cells: Cells, column: str) -> float:
    """The scale that a column's header names, unless its amounts have decimals."""
    factor = column_aliases.scale_in(column)
    return 1 if factor == 1 or _has_decimals(cells, column) else factor


def ask_if_still_scaled(cells: Cells, mapped: Mapped, answers: Answers) -> None:
    """Asks about a scale that the layout remembers, if this file may not be written so.

    That is another client's file, or one with decimals where there were whole cents.
    """
    before, now = mapped.earlier.reading if mapped.earlier else None, mapped.import_config
    if before is None:
        return
    is_anothers = any(before.constants.get(name) != now.constants.get(name) for name in OWNERS)
    for name, factor in before.factors.items():
        if name in answers.asked.scales or name not in now.mapping:
            continue
        column = now.mapping[name][0]
        has_decimals = name in TOTALS and factor == CENT and _has_decimals(cells, column)
        if has_decimals or (is_anothers and _by_header(name, column) == 1):
            why = "has decimals" if has_decimals else "is another client's"
            facts = f"In the last such file, {column} was multiplied by {factor:g}. This one {why}."
            choices = {"same": "In the same way", AS_WRITTEN: "As it is written"}
            answers.to(Question(QUESTION, facts, f"How is {column} to be read?", choices))
            return


def _has_decimals(cells: Cells, column: str) -> bool:
    query = f"select bool_or(regexp_matches({cells.column(column)}, ?)) from cells"
    return bool(sql.value(cells.connection, query, [DECIMALS]))


def _by_header(name: str, column: str) -> float:
    return column_aliases.scale_in(column) if FIELDS[name].kind is Kind.MONEY else 1


def check(asked: ImportConfig, target: Dataset, decided: ImportConfig) -> None:
    """Refuses a scale that is out of range, or that would have nothing to multiply."""
    scalable = [name for name, field in target.fields.items() if field.kind.can_be_scaled]
    amounts = list(decided.amount_names.values())
    scalable += amounts
    for name, factor in asked.scales.items():
        if name not in scalable:
            others = f" These can: {', '.join(scalable)}." if scalable else ""
            raise Refused(
                f"{name} is no number or amount of {target.name}, so it cannot be scaled.{others}"
            )
        if not SMALLEST <= factor <= LARGEST:
            raise Refused(
                f"{name} cannot be scaled by {factor:g}. The factor must be between "
                f"{SMALLEST:f} and {LARGEST}, such as 0.01 for cents."
            )
        if factor != 1 and name not in (*decided.mapping, *amounts):
            raise refusal(
                f"{name} is to be scaled, but no column fills it.", Remedy(Action.MAP, name)
            )


def warnings(import_config: ImportConfig) -> list[FileWarning]:
    """Says how the columns are read whose headers speak of cents."""
    found = []
    for name, (column, *_) in import_config.mapping.items():
        if _by_header(name, column) == 1:
            continue
        if name not in import_config.scales:
            facts = f"{column} is read as it is written, and is not divided by 100."
            remedy = Remedy(Action.SCALE_CENTS, name, "if it is in cents")
            found.append(FileWarning(WarningKind.SCALE_ASSUMED, facts, (remedy,)))
        elif import_config.scales[name] == CENT:
            facts = f"{column} is in cents, so it is divided by 100."
            found.append(FileWarning(WarningKind.HOW_READ, facts))
    for column, amount in import_config.amounts.items():
        if amount.factor not in (None, 1):
            facts = f"As an amount, {column} is multiplied by {amount.factor:g}."
            found.append(FileWarning(WarningKind.HOW_READ, facts))
    return found


def multiplied(number: str, factor: float) -> str:
    """SQL for a number times a factor. Both go by their digits, so that no cent is lost."""
    if factor == 1:
        return number
    return f"try_cast({number}::varchar as decimal(30, 12)) * {factor:.12f}::decimal(19, 12)"
