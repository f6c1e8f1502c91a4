"""Finds the column that says which rows are sales, by its name and its values."""

from etl import column_aliases
from etl.intake import row_type_words, words
from etl.intake.row_type_words import FIELD, MOST_CODES, SALE
from etl.intake.shaping import row_filters
from etl.intake.suggest import closeness
from etl.problems import Action, FileWarning, Remedy, WarningKind
from etl.readers.cells import Cells
from etl.store.records import Import, ImportConfig, RowFilter
from warehouse import sql
from warehouse.catalogue.datasets import DATASETS
from warehouse.catalogue.fields import FIELDS
from workspace.plurals import some

MOST_NAMED = 5


def suggested(cells: Cells, import_config: ImportConfig, earlier: Import | None) -> str | None:
    """Returns the column for `row_type`, in a file that is otherwise read by this config.

    A remembered layout gets one with the first file that has a row which is no sale.
    """
    if earlier and any(note.kind is WarningKind.ROW_TYPES_UNUSED for note in earlier.notes):
        # The user has chosen to go without it.
        return None
    dataset, filters = str(import_config.dataset), import_config.filters or []
    candidates = _candidates(cells, import_config)
    if earlier:
        candidates = {
            column: codes
            for column, codes in candidates.items()
            if all(each.column != column for each in filters)
            and (column in earlier.header or column not in cells.heading_columns)
        }
    telling = [
        name for name in candidates if row_type_words.telling_words(candidates[name], dataset)
    ]
    by_name = [
        column
        for column in candidates
        if column_aliases.reduce(column) == column_aliases.reduce(FIELD)
        or (not earlier and _is_named_so(column, dataset) and column not in import_config.columns)
    ]
    # The kinds of purchase order are codes too, and all of them count.
    return next(iter(telling + ([] if dataset == "inbound" else by_name)), None)


def warn_of_unused(cells: Cells, import_config: ImportConfig) -> list[FileWarning]:
    """Names the columns that tell sales from other rows, and are not read as the row type."""
    warnings = []
    for column, codes in _candidates(cells, import_config).items():
        if [column] == import_config.mapping.get(FIELD):
            continue
        if telling := row_type_words.telling_words(codes, str(import_config.dataset)):
            facts = (
                f"{column} is not read as the row type, so rows that say "
                f"{some(telling, MOST_NAMED)} there count unless you leave them out."
            )
            remedy = Remedy(Action.MAP, FIELD, "if it says which rows are sales")
            remedies = () if FIELD in import_config.mapping else (remedy,)
            warnings.append(FileWarning(WarningKind.ROW_TYPES_UNUSED, facts, remedies))
    return warnings


def with_only_sales(cells: Cells, shaping: ImportConfig, given: list[str] | None) -> ImportConfig:
    """Adds a filter for the rows that are known to be no sales, which would mislead suggestions.

    `given` is what the user or the layout has mapped to `row_type`.
    """
    as_orders = shaping.model_copy(update={"dataset": "orders"})
    column = suggested(cells, as_orders, None) if given is None else next(iter(given), None)
    if column is None:
        return shaping
    codes = _codes(cells, column, shaping)
    meanings = row_type_words.usual_meanings(codes, "orders") | words.given_for(
        shaping, FIELD, codes
    )
    others = [code for code in codes if meanings[code] not in (None, SALE)]
    if len(others) in (0, len(codes)):
        return shaping
    row_filter = RowFilter(column=column, values=others, keeps=False)
    return shaping.model_copy(update={"filters": [*(shaping.filters or []), row_filter]})


def _candidates(cells: Cells, import_config: ImportConfig) -> dict[str, list[str]]:
    """Returns the free columns that may hold row types, the best name first, with their codes."""
    dataset = str(import_config.dataset)
    if FIELD not in DATASETS[dataset].fields:
        return {}
    # `Order Type` can be both. A filter that names the rows to keep has settled the matter.
    taken = {
        column
        for name, columns in import_config.mapping.items()
        for column in columns
        if name != "order_type"
    } | {each.column for each in import_config.filters or [] if each.keeps}
    taken.update(import_config.unused)
    loose = "{any_type}, {any_status}" if dataset == "sales" else "{any_type}"
    loose += ", {movement_type}" if dataset == "inbound" else ""
    named = [column for column in cells.header if _is_named_so(column, dataset)]
    named += [column for column in cells.header if column_aliases.fits_alias(column, loose)]
    named += [column for column in cells.header if closeness.has(column, "{row_type_column}")]
    # `Invoice` and `Charge` are also ways to pay.
    taken.update(column for column in named if closeness.has(column, "payment type"))
    found = {name: _codes(cells, name, import_config) for name in named if name not in taken}
    return {column: codes for column, codes in found.items() if 0 < len(codes) <= MOST_CODES}


def _is_named_so(column: str, dataset: str) -> bool:
    """Whether the name alone says that a column holds row types."""
    is_status = dataset == "sales" and column_aliases.fits_alias(column, "{sale_status}")
    return is_status or column_aliases.rank(column, FIELDS[FIELD]) is not None


def _codes(cells: Cells, column: str, import_config: ImportConfig) -> list[str]:
    cell = cells.column(column)
    tests = [row_filters.passes(cells, each) for each in import_config.filters or []]
    rows = cells.connection.execute(f"""
        select distinct {cell} from cells
        where {sql.all_of([f"{cell} is not null", "not has_extra_cells", *tests])}
        order by 1 limit {MOST_CODES + 1}""").fetchall()
    return [code for (code,) in rows]
