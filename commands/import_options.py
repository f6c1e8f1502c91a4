"""The options that say how a file or a query is read."""

import re
from enum import StrEnum
from typing import TYPE_CHECKING, Annotated

import typer

from commands.context import pairs

if TYPE_CHECKING:
    from etl.store.records import ImportConfig, Summed

Texts = list[str] | None
DateOrders = StrEnum("DateOrders", ["dmy", "mdy", "ymd"])
DecimalMarks = StrEnum("DecimalMarks", ["point", "comma"])

Dataset = Annotated[
    str | None, typer.Option("--as", metavar="DATASET", help="What it holds, such as orders.")
]
Maps = Annotated[
    Texts, typer.Option("--map", metavar="FIELD=COLUMN", help="Fills a field from a column.")
]
Sets = Annotated[
    Texts, typer.Option("--set", metavar="FIELD=VALUE", help="Gives every row this value.")
]
Keep = Annotated[
    Texts, typer.Option(metavar="COLUMN[=NAME]", help="Stores it, to split and filter by.")
]
Sums = Annotated[
    Texts,
    typer.Option("--sum", metavar="COLUMN[=NAME]", help="Stores it as an amount, to add it up."),
]
SumPer = Annotated[
    Texts, typer.Option(metavar="COLUMN=order|line|row", help="What has such an amount of its own.")
]
Only = Annotated[Texts, typer.Option(metavar="COLUMN=VALUE", help="Keeps only these rows.")]
Without = Annotated[
    Texts, typer.Option("--except", metavar="COLUMN=VALUE", help="Leaves out these rows.")
]
FillDown = Annotated[
    Texts, typer.Option(metavar="COLUMN", help="Fills its empty cells from above.")
]
Words = Annotated[
    Texts,
    typer.Option(
        "--word", metavar="FIELD:WORD=VALUE", help="What a status, row type, flag or number means."
    ),
]
Scales = Annotated[
    Texts,
    typer.Option("--scale", metavar="FIELD=FACTOR", help="Multiplies it, as by 0.01 for cents."),
]
DateOrder = Annotated[
    DateOrders | None, typer.Option(help="Whether 03/04/05 has its day, month or year first.")
]
DecimalMark = Annotated[DecimalMarks | None, typer.Option(help="The mark before the decimals.")]
Answers = Annotated[
    Texts,
    typer.Option("--answer", metavar="NAME=CHOICE", help="Answers a question about the rows."),
]
SkipBadRows = Annotated[
    bool, typer.Option("--skip-bad-rows", help="Stores the rest, and keeps a list of them.")
]
DryRun = Annotated[
    bool, typer.Option("--dry-run", help="Says what it would do, and stores nothing.")
]


def asked_for(context: typer.Context) -> "ImportConfig":
    """Makes an import config from a command's options.

    The options must have the names that are used here.
    """
    from etl.store.records import ImportConfig, RowFilter

    given = context.params
    filters = [
        RowFilter(column=column, values=values, keeps=keeps)
        for keeps, options in [(True, given["only"]), (False, given["without"])]
        for column, values in pairs(options).items()
    ]
    asked = ImportConfig(
        dataset=given["dataset"],
        mapping={field: list(filter(None, names)) for field, names in pairs(given["maps"]).items()},
        constants={field: values[-1] for field, values in pairs(given["sets"]).items()},
        kept=dict.fromkeys(given["keep"], "") if given["keep"] else None,
        summed=_summed(given["sums"], given["sum_per"]),
        has_header=given.get("has_header"),
        filters=filters or None,
        fill_down=list(filter(None, given["fill_down"])) if given["fill_down"] else None,
        words=_words(given["words"]),
        scales={field: _factor(each[-1]) for field, each in pairs(given["scales"]).items()},
        sheet=given.get("sheet"),
        encoding=given.get("encoding"),
        date_order=given["date_order"],
        decimal=given["decimal"],
    )
    for question, choices in pairs(given["answers"]).items():
        asked.answer(question, choices[-1])
    return asked


def _summed(columns: Texts, readings: Texts) -> "dict[str, Summed | None]":
    from etl.store.records import Per, Summed

    summed: dict[str, Summed | None] = {column: Summed() for column in columns or []}
    for option in readings or []:
        column, _, per = (part.strip() for part in option.rpartition("="))
        if not column or per not in list(Per):
            raise typer.BadParameter(f"{option!r} needs the form COLUMN=order, =line or =row.")
        summed[column] = Summed(per=Per(per))
    return summed


def _factor(text: str) -> float:
    try:
        return float(text)
    except ValueError:
        raise typer.BadParameter(
            f"{text!r} is no factor. --scale takes a number with a decimal point, such as 0.01."
        ) from None


def _words(options: Texts) -> dict[str, dict[str, str]]:
    found: dict[str, dict[str, str]] = {}
    for option in options or []:
        parts = re.fullmatch(r"(\w+):(.+)=(.*)", option)
        if not parts:
            raise typer.BadParameter(f"{option!r} needs the form FIELD:WORD=VALUE.")
        field, word, value = (part.strip() for part in parts.groups())
        found.setdefault(field, {})[word] = value
    return found
