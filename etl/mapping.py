"""Decides how a file is read: what the user says, else what was used before, else a suggestion."""

from dataclasses import dataclass

from etl import layouts, shopify, spellings, suggest
from etl.fit import Mapping
from etl.log import Log
from etl.memory import Memory
from etl.profile import Profile
from etl.reading.cells import Cells
from etl.records import Import, Reading
from warehouse import datasets, sql
from warehouse.datasets import DEFAULTED_FIELDS, Dataset
from workspace.errors import Refused

IFS_COLUMNS = {"company", "orderno", "historyno", "dateentered", "histstate"}
IFS_SOURCE = "ifs.QFACT_CUSTOMER_ORDER_CFV_OL"


@dataclass
class Mapped:
    reading: Reading
    # The import whose layout the file has.
    earlier: Import | None
    notes: list[str]

    def still_to_set(self, asked: Reading) -> list[str]:
        """Fields that were set by hand last time. This file may be another client's or day's."""
        answered = self.reading.mapping.keys() | asked.constants.keys() | asked.mapping.keys()
        set_before = self.earlier.reading.constants if self.earlier else {}
        return [name for name in set_before if name not in answered]


def decide(
    log: Log, cells: Cells, asked: Reading, zone: str, is_unattended: bool = False
) -> Mapped:
    """The dataset and mapping for a file. `check` says whether they are complete."""
    given: Mapping = {name: [] for name in asked.constants} | _in_header(cells, asked.mapping)
    earlier, notes = _remembered(log, cells, asked, zone), []
    if earlier:
        target = datasets.get(earlier.dataset)
        _check_fields(target, given)
        mapping = _overridden(_in_header(cells, earlier.reading.mapping), given)
        if new_columns := _new_columns(cells, earlier, mapping):
            mapping |= _for_new_columns(cells, target, mapping, new_columns, is_unattended)
            if unused := _new_columns(cells, earlier, mapping):
                notes.append(f"Columns that are new, and not stored: {', '.join(unused)}.")
    elif is_unattended and not is_known_layout(cells.header):
        raise Refused("Its header is new. Add one such file by hand, and the rest will follow.")
    elif shopify.is_export(cells.header) and asked.dataset in (None, "orders"):
        target = datasets.get("orders")
        mapping = _overridden(shopify.mapping(cells.header), given)
    else:
        profile = Profile(cells)
        target = _dataset(profile, asked, given, log, cells.file)
        _check_fields(target, given)
        mapping = suggest.mapping(profile, target, given)
    _check_fields(target, given)
    reading = Reading(
        dataset=target.name,
        mapping={name: mapping[name] for name in target.fields if mapping.get(name)},
        constants=asked.constants,
        sheet=cells.sheet,
        encoding=cells.encoding,
        date_order=asked.date_order,
        decimal=asked.decimal,
    )
    return Mapped(reading, earlier, notes)


def check(mapped: Mapped, asked: Reading, header: list[str]) -> None:
    reading = mapped.reading
    target = datasets.get(str(reading.dataset))
    for name, columns in reading.mapping.items():
        if len(columns) > 1 + target.fields[name].kind.is_time:
            raise Refused(f"{name} takes one column; only a date can take a second, for its time.")
    for name in target.required:
        if name not in reading.mapping and name not in reading.constants:
            raise Refused(
                f"As {target.name}, the file needs {name}. Name its column with --map "
                f"{name}=COLUMN, give one value for all rows with --set {name}=VALUE, or choose "
                f"another dataset with --as. The columns are: {', '.join(header)}."
            )
    for name in mapped.still_to_set(asked):
        raise Refused(
            f"Last time, {name} was set by hand for a file like this, and that is never assumed. "
            f"Add --set {name}=VALUE, or --map {name}= to go without."
        )


def remembered_answer(
    log: Log, cells: Cells, mapped: Mapped, zone: str, asked: Reading, question: str
) -> str | None:
    """How the dates or numbers were written in this client's earlier files of the layout."""
    if mapped.earlier is None:
        return None
    layout_of = layouts.numbers(log.history())
    layout = layout_of[mapped.earlier.import_id]
    with log.home.data_lock:
        imports = [record for record in log.imports() if layout_of.get(record.import_id) == layout]
        return memory_of(log, cells, mapped.reading, asked, zone).answer(question, imports)


def _remembered(log: Log, cells: Cells, asked: Reading, zone: str) -> Import | None:
    """The import whose mapping is used again."""
    history = [record for record in log.history() if asked.dataset in (None, record.dataset)]
    if shopify.is_export(cells.header):
        history = [record for record in history if shopify.is_export(record.header)]
    fits = layouts.fitting(history, cells.header)
    if not fits or (not asked.dataset and _is_another_dataset(cells, fits[-1])):
        return None
    best = fits[-1]
    # One header can mean different things for two clients, and then each keeps its own mapping.
    stored = {record.import_id for record in log.imports()}
    rivals = [each for each in fits if each.dataset == best.dataset and each.import_id in stored]
    if all(each.reading.mapping == best.reading.mapping for each in rivals):
        return best
    with log.home.data_lock:
        own = memory_of(log, cells, best.reading, asked, zone).latest(rivals)
    return own[0] if own else best


def memory_of(log: Log, cells: Cells, reading: Reading, asked: Reading, zone: str) -> Memory:
    """Knows the file by its ids alone, which need no reading."""
    fields = datasets.get(str(reading.dataset)).fields
    mapping = _in_header(cells, reading.mapping)
    texts = {name: cells.column(columns[0]) for name, columns in mapping.items()}
    texts |= {name: sql.literal(text.strip()) for name, text in asked.constants.items()}
    if "whose_orders" in asked.answers:
        texts.setdefault("client_id", sql.literal(asked.answers["whose_orders"]))
    for name in fields.keys() & DEFAULTED_FIELDS:
        texts[name] = f"coalesce({texts.get(name, 'null')}, 'default')"
    columns = sql.listed(f"{text} as {sql.identifier(name)}" for name, text in texts.items())
    return Memory(cells.connection, log, zone, f"select {columns} from cells", texts.keys())


def _new_columns(cells: Cells, earlier: Import, mapping: Mapping) -> list[str]:
    used = {column for columns in mapping.values() for column in columns}
    new = layouts.signature(cells.header) - layouts.signature(earlier.header)
    return [name for name in cells.header if spellings.reduce(name) in new and name not in used]


def _is_another_dataset(cells: Cells, earlier: Import) -> bool:
    """A stock count has the columns of a short list of products, and is not one."""
    new_columns = _new_columns(cells, earlier, {})
    if not new_columns:
        return False
    profile = Profile(cells)
    other = suggest.dataset(profile, {}, set(), cells.file, has_orders=True)
    if other is None:
        return False
    suggested = suggest.mapping(profile, other, {})
    own_fields = datasets.get(earlier.dataset).fields
    is_complete = suggested.keys() | {"snapshot_date"} >= set(other.required)
    return is_complete and any(
        name not in own_fields and columns[0] in new_columns for name, columns in suggested.items()
    )


def _for_new_columns(
    cells: Cells, target: Dataset, mapping: Mapping, new_columns: list[str], is_unattended: bool
) -> Mapping:
    """Suggestions for the columns that the layout has not seen."""
    return {
        name: columns
        for name, columns in suggest.mapping(Profile(cells), target, mapping).items()
        if name not in mapping
        and set(columns) <= set(new_columns)
        and not (is_unattended and spellings.reduce(columns[0]) != spellings.reduce(name))
    }


def is_known_layout(header: list[str]) -> bool:
    """Whether a file can be read with nobody there to look over a suggestion."""
    names = layouts.signature(header)
    return (
        shopify.is_export(header)
        or names >= IFS_COLUMNS
        or any(names <= layouts.signature(each.fields) for each in datasets.DATASETS.values())
    )


def source_system(header: list[str], file: str) -> str:
    return IFS_SOURCE if layouts.signature(header) >= IFS_COLUMNS else file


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


def _in_header(cells: Cells, mapping: Mapping) -> Mapping:
    """With the columns as this file spells them."""
    return {
        name: [_column(cells.header, each) for each in names] for name, names in mapping.items()
    }


def _column(header: list[str], name: str) -> str:
    alike = [column for column in header if spellings.reduce(column) == spellings.reduce(name)]
    if name not in header and len(alike) != 1:
        raise Refused(f"There is no column {name!r}. The columns are: {', '.join(header)}.")
    return name if name in header else alike[0]
