"""Which of a file's other columns are kept as dimensions, under which names, and which could be."""

import re
from collections.abc import Mapping
from itertools import chain, count, islice

from etl import systems
from etl.readers.cells import Cells
from etl.store.records import Import, ImportConfig
from warehouse import sql
from warehouse.catalogue import datasets, kept
from workspace.errors import Refused

MOST_VALUES, MOST_SUGGESTED, LONGEST_VALUE, SAMPLED_ROWS = 200, 20, 80, 20_000
# These patterns are for a header in snake case.
PERSONAL_COLUMNS = "|".join(
    [
        ".*(e_?mail|phone|telefon|address|adresse|street|strasse|postcode|postal|birth|gender).*",
        ".*(comment|remark|message|password|iban|tax_?id|(first|last|sur|full|user)_?name).*",
        "(.*_)?(mail|mobile|fax|zip|plz|sex|notes?|vat|age|dob|ip)(_.*)?",
        "(.*_)?(customer|contact|buyer|recipient|consignee|user|employee|driver|picker|packer)",
        "(.*_)?(owner|person|salesperson|rep|agent|manager|patient|planner|operator|by)",
        ".*name",
    ]
)
NAMES_OF_THINGS = (
    ".*(vendor|supplier|product|item|category|brand|route|carrier|store|shop|site|warehouse|plant"
    "|city|state|country|region|department|market|project|service|channel)_?name"
)
# Amounts, dates, and anything that holds an address or a telephone number.
NO_CATEGORY = r"[-+($€£]*\d*[.,]\d+\W*|\d{1,4}[-/.]\w+[-/.]\d{1,4}.*|.*@.*|.*\d{7}.*|\{.*|http.*"
FIGURES = (
    "(.*_)?(qty|quantity|amount|total|price|cost|value|weight|count|days|hours|units|tax|discount"
    "|rate|profit|year|month|day|time|date|pct|usd|eur|kilograms|kg)"
)


def decide(
    cells: Cells, dataset: str, asked: ImportConfig, layout: list[Import], imports: list[Import]
) -> dict[str, str | None] | None:
    """Returns the columns to keep, each with its name.

    They are those that this layout's imports kept and this file has, changed by what is asked for.
    """
    if asked.kept is None and all(record.reading.kept is None for record in layout):
        return None
    # For each column, the latest import that had it decides.
    wanted: dict[str, str | None] = {
        column: record.reading.kept_names.get(header)
        for record in layout
        for header in record.header
        if (column := systems.column_in(cells.header, header))
    }
    for given, name in (asked.kept or {}).items():
        if name is None and given not in cells.header:
            continue
        column, name = column_and_name(cells, given, name)
        wanted[column] = (wanted.get(column) or "") if name == "" else name
    names = {column: name for column, name in wanted.items() if name is not None}
    if names and dataset not in kept.OWNERS:
        raise Refused(f"Only these datasets can have custom columns: {', '.join(kept.OWNERS)}.")
    return dict(with_names(names, kept.OWNERS[dataset][0], imports, {})) if names else {}


def with_names(
    wanted: Mapping[str, str], owner: str, imports: list[Import], others: Mapping[str, str]
) -> dict[str, str]:
    """Gives each column the name that is wanted, or a free one. `others` are the file's too."""
    owners = {}
    for record in imports:
        for name in record.reading.kept_names.values():
            owners[name] = kept.OWNERS[record.dataset][0]
        owners |= dict.fromkeys(record.reading.amount_names.values(), kept.AMOUNT)
    named: dict[str, str] = {}
    for column, name in wanted.items():
        named[column] = _name(column, name, owner, owners, [*others.values(), *named.values()])
    if len({*owners, *others.values(), *named.values()}) > kept.MOST_COLUMNS:
        raise Refused(
            f"A workspace holds up to {kept.MOST_COLUMNS} custom columns, and has {len(owners)} "
            "already. Choose fewer, or have an admin delete some under Settings."
        )
    return named


def asked_for(cells: Cells, asked: ImportConfig) -> list[str]:
    """The columns that the request itself wants kept."""
    wanted = [
        column_and_name(cells, *each) for each in (asked.kept or {}).items() if each[1] is not None
    ]
    return [column for column, name in wanted if name is not None]


def column_and_name(cells: Cells, given: str, name: str | None) -> tuple[str, str | None]:
    """Splits the command line's COLUMN=NAME. A header may have an equals sign of its own."""
    if given not in cells.header and "=" in given:
        given, _, name = given.rpartition("=")
        name = name.strip() or None
    return cells.find(given.strip()), name


def _name(
    column: str, given: str, owner: str, owners: dict[str, str], in_this_file: list[str]
) -> str:
    """Finds a free name for a kept column.

    A client's region is not a site's, so one name has one kind of owner.
    """
    reserved = kept.RESERVED_FOR_AMOUNTS if owner == kept.AMOUNT else kept.RESERVED

    def is_free(name: str) -> bool:
        # A column keeps its name, even if a later release has a field of that name.
        is_reserved = name in reserved and name not in owners
        is_taken = is_reserved or name in in_this_file or name.startswith(kept.PREFIX)
        return not is_taken and owners.get(name, owner) == owner

    if given:
        if not is_free(name := kept.snake_case(given)):
            raise Refused(f"The name {name} is taken. Choose another for the column {column}.")
        return name
    name = kept.snake_case(column)
    prefix = "own" if owner in ("order", kept.AMOUNT) else owner
    numbered = (f"{prefix}_{name}_{number}" for number in count(2))
    return next(filter(is_free, chain([name, f"{prefix}_{name}"], numbered)))


def suggested(cells: Cells, import_config: ImportConfig) -> list[str]:
    """The unused columns that look like categories, and not like personal data."""
    if import_config.dataset not in kept.OWNERS or import_config.is_invoice:
        return []
    used = {column for columns in import_config.mapping.values() for column in columns}
    used |= import_config.amounts.keys()
    names = [
        name
        for name in cells.header
        if name not in used
        and _may_be_a_category(kept.snake_case(name))
        and not name.startswith("(column ")
    ]
    if not names or not cells.has_header:
        return []
    categories = _categories_among(cells, names)
    whole = (name for name in categories if not _splits_a_key(cells, import_config, name))
    return list(islice(whole, MOST_SUGGESTED))


def _may_be_a_category(name: str) -> bool:
    is_personal = re.fullmatch(PERSONAL_COLUMNS, name) and not re.fullmatch(NAMES_OF_THINGS, name)
    return not (is_personal or re.fullmatch(FIGURES, name))


def _categories_among(cells: Cells, names: list[str]) -> list[str]:
    """Returns the columns that hold a few short values, each several times."""
    # As rows, because a distinct count for each of hundreds of columns takes DuckDB gigabytes.
    sample = f"select {sql.listed(map(cells.column, names))} from cells limit {SAMPLED_ROWS}"
    rows = cells.connection.execute(f"""
        select name from (unpivot ({sample}) on columns(*) into name name value cell)
        group by name
        having count(distinct cell) between 2 and least({MOST_VALUES}, 0.8 * count(*))
            and avg(length(cell)) < {LONGEST_VALUE} and not bool_or(contains(cell, '@'))
            and avg(regexp_full_match(cell, '{NO_CATEGORY}')::int) < 0.2""").fetchall()
    return [name for name in names if (cells.column(name),) in rows]


def _splits_a_key(cells: Cells, import_config: ImportConfig, name: str) -> bool:
    """Whether rows that would count once differ in a column, and so be bad if it is kept."""
    dataset = datasets.get(str(import_config.dataset))
    if dataset.later is not datasets.LaterFile.UPDATES or dataset.has_lines(import_config.mapping):
        return False
    key = sql.listed(
        cells.column(import_config.mapping[each][0])
        for each in dataset.key
        if each in import_config.mapping
    )
    cell = cells.column(name)
    query = f"select exists (select 1 from cells group by {key} having min({cell}) <> max({cell}))"
    return bool(key and sql.value(cells.connection, query))
