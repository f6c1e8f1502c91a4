"""Decides how a file is read: what the user says, else what was used before, else a suggestion."""

from etl import shopify, spellings, suggest
from etl.fit import Mapping
from etl.log import Log
from etl.profile import Profile
from etl.reading.cells import Cells
from etl.records import Import, Reading
from warehouse import datasets
from warehouse.datasets import Dataset
from workspace.errors import Refused

IFS_COLUMNS = {"company", "orderno", "historyno", "dateentered", "histstate"}
IFS_SOURCE = "ifs.QFACT_CUSTOMER_ORDER_CFV_OL"


def remembered(log: Log, header: list[str], dataset: str | None) -> Import | None:
    """The latest import with this header, in whatever order, case and spacing."""
    signature = _signature(header)
    return next(
        (
            record
            for record in reversed(log.history())
            if _signature(record.header) == signature and dataset in (None, record.dataset)
        ),
        None,
    )


def decide(cells: Cells, asked: Reading, log: Log, file: str) -> Reading:
    """The dataset and mapping for a file. `check` says whether they are complete."""
    given: Mapping = {field: [] for field in asked.constants} | {
        field: [_column(cells.header, name) for name in names]
        for field, names in asked.mapping.items()
    }
    earlier = remembered(log, cells.header, asked.dataset)
    if earlier:
        target = datasets.get(earlier.dataset)
        known = {
            field: [_column(cells.header, name) for name in names]
            for field, names in earlier.reading.mapping.items()
        }
        mapping = _overridden(known, given)
    elif shopify.is_export(cells.header) and asked.dataset in (None, "orders"):
        target = datasets.get("orders")
        mapping = _overridden(shopify.mapping(cells.header), given)
    else:
        profile = Profile(cells)
        target = _dataset(profile, asked, given, log, file)
        _check_fields(target, given)
        mapping = suggest.mapping(profile, target, given)
    _check_fields(target, given)
    ordered = {field: mapping[field] for field in target.fields if mapping.get(field)}
    return asked.model_copy(
        update={
            "dataset": target.name,
            "mapping": ordered,
            "sheet": cells.sheet,
            "encoding": cells.encoding,
        }
    )


def still_to_set(reading: Reading, asked: Reading, earlier: Import | None) -> list[str]:
    """Fields that were set by hand last time. This file may be another client's or day's."""
    answered = reading.mapping.keys() | reading.constants.keys() | asked.mapping.keys()
    return (
        [field for field in earlier.reading.constants if field not in answered] if earlier else []
    )


def check(reading: Reading, asked: Reading, earlier: Import | None, header: list[str]) -> None:
    target = datasets.get(str(reading.dataset))
    for field, columns in reading.mapping.items():
        if len(columns) > 1 + target.fields[field].kind.is_time:
            raise Refused(f"{field} takes one column; only a date can take a second, for its time.")
    for field in target.required:
        if field not in reading.mapping and field not in reading.constants:
            raise Refused(
                f"As {target.name}, the file needs {field}. Name its column with --map "
                f"{field}=COLUMN, give one value for all rows with --set {field}=VALUE, or choose "
                f"another dataset with --as. The columns are: {', '.join(header)}."
            )
    for field in still_to_set(reading, asked, earlier):
        raise Refused(
            f"Last time, {field} was set by hand for a file like this, and that is never assumed. "
            f"Add --set {field}=VALUE, or --map {field}= to go without."
        )


def is_known_layout(header: list[str]) -> bool:
    """Whether a file can be read with nobody there to look over a suggestion."""
    names = _signature(header)
    return (
        shopify.is_export(header)
        or names >= IFS_COLUMNS
        or any(names <= _signature(list(each.fields)) for each in datasets.DATASETS.values())
    )


def source_system(header: list[str], file: str) -> str:
    return IFS_SOURCE if _signature(header) >= IFS_COLUMNS else file


def _dataset(profile: Profile, asked: Reading, given: Mapping, log: Log, file: str) -> Dataset:
    if asked.dataset:
        return datasets.get(asked.dataset)
    has_orders = any(record.dataset == "orders" for record in log.imports())
    found = suggest.dataset(profile, given, set(asked.constants), file, has_orders)
    if found is None:
        fields = f" with the fields {', '.join(given)}" if given else ""
        raise Refused(
            f"The header does not say which dataset{fields} this is. Choose one with --as "
            f"({', '.join(datasets.DATASETS)}) and name its columns with --map. The columns are: "
            f"{', '.join(profile.header)}."
        )
    return found


def _overridden(known: Mapping, given: Mapping) -> Mapping:
    """A column that is given to one field is taken from the field that had it."""
    moved = {name for field, names in given.items() if known.get(field) != names for name in names}
    return {field: names for field, names in known.items() if moved.isdisjoint(names)} | given


def _check_fields(target: Dataset, given: Mapping) -> None:
    for field in given.keys() - target.fields.keys():
        raise Refused(
            f"{target.name} has no field {field}. Its fields are: {', '.join(target.fields)}."
        )


def _column(header: list[str], name: str) -> str:
    alike = [column for column in header if spellings.reduce(column) == spellings.reduce(name)]
    if name not in header and len(alike) != 1:
        raise Refused(f"There is no column {name!r}. The columns are: {', '.join(header)}.")
    return name if name in header else alike[0]


def _is_named(column: str) -> bool:
    return not column.startswith("(column ")


def _signature(header: list[str]) -> set[str]:
    return {spellings.reduce(column) for column in header if _is_named(column)}
