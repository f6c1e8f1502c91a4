"""The factors that a file's numbers are multiplied by, such as 0.01 for amounts in cents."""

from etl import column_aliases
from etl.intake.suggest.suggestion import Mapping
from etl.problems import Action, FileWarning, Remedy, WarningKind, refusal
from etl.store.records import ImportConfig
from warehouse.catalogue.datasets import Dataset
from warehouse.catalogue.fields import FIELDS, Kind
from workspace.errors import Refused

SMALLEST, LARGEST = 0.000_001, 1_000_000


def decide(mapping: Mapping, asked: ImportConfig, before: ImportConfig) -> dict[str, float]:
    """Gives each field the scale that is asked for, else its column's last one, else its header's.

    A scale of 1 is kept only where it overrules the header.
    """
    of_columns = {
        column_aliases.reduce(before.mapping[name][0]): factor
        for name, factor in before.scales.items()
        if name in before.mapping
    }
    found = {}
    for name, columns in mapping.items():
        if columns and FIELDS[name].kind.can_be_scaled:
            by_header = _by_header(name, columns[0])
            remembered = of_columns.get(column_aliases.reduce(columns[0]), by_header)
            factor = asked.scales.get(name, remembered)
            if factor != 1 or by_header != 1:
                found[name] = factor
    return found


def _by_header(name: str, column: str) -> float:
    return column_aliases.scale_in(column) if FIELDS[name].kind is Kind.MONEY else 1


def check(asked: ImportConfig, target: Dataset, mapping: Mapping) -> None:
    """Refuses a scale that is out of range, or that would have nothing to multiply."""
    scalable = [name for name, field in target.fields.items() if field.kind.can_be_scaled]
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
        if factor != 1 and name not in mapping:
            raise refusal(
                f"{name} is to be scaled, but no column fills it.", Remedy(Action.MAP, name)
            )


def warnings(import_config: ImportConfig) -> list[FileWarning]:
    """Names the columns that are read as cents because their headers say so."""
    return [
        FileWarning(WarningKind.SCALE_ASSUMED, f"{column} is in cents, so it is divided by 100.")
        for name, (column, *_) in import_config.mapping.items()
        if import_config.factors.get(name) == _by_header(name, column)
    ]


def multiplied(number: str, factor: float) -> str:
    """SQL for a number times a factor. Both go by their digits, so that no cent is lost."""
    if factor == 1:
        return number
    return f"try_cast({number}::varchar as decimal(30, 12)) * {factor:.12f}::decimal(19, 12)"
