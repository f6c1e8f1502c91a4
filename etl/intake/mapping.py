"""Decides how a file is read: what the user says, else what was used before, else a suggestion."""

from etl import spellings, systems
from etl.intake import remembered, suggest, words
from etl.intake.plausibility import Mapping
from etl.intake.profile import Profile
from etl.intake.stages import Mapped
from etl.problems import Action, Note, NoteKind, Remedy, refusal
from etl.sources.cells import Cells
from etl.store import layouts
from etl.store.log import Log
from etl.store.records import Reading
from warehouse.catalogue import datasets
from warehouse.catalogue.datasets import Dataset
from workspace.errors import Refused


def decide(
    log: Log, cells: Cells, asked: Reading, zone: str, is_unattended: bool = False
) -> Mapped:
    """The dataset and mapping for a file. `check` says whether they are complete."""
    given: Mapping = {name: [] for name in asked.constants} | _in_header(cells, asked.mapping)
    earlier, system = remembered.layout(log, cells, asked, zone), systems.of(cells.header)
    notes = []
    if earlier:
        target = datasets.get(earlier.dataset)
        _check_fields(target, given)
        mapping = _overridden(_in_header(cells, earlier.reading.mapping), given)
        if new_columns := remembered.new_columns(cells, earlier, mapping):
            mapping |= _for_new_columns(cells, target, mapping, new_columns, is_unattended)
            if unused := remembered.new_columns(cells, earlier, mapping):
                facts = f"Columns that are new, and not stored: {', '.join(unused)}."
                notes.append(Note(NoteKind.NEW_COLUMNS, facts))
    elif is_unattended and not (system or _has_only_field_names(cells.header)):
        raise Refused("Its header is new. Add one such file by hand, and the rest will follow.")
    elif system and system.columns and asked.dataset in (None, system.dataset):
        target = datasets.get(system.dataset)
        mapping = _overridden(system.mapping(cells.header), given)
    else:
        profile = Profile(cells)
        named = asked.dataset or (system.dataset if system else None)
        target = (
            datasets.get(named)
            if named
            else _suggested_dataset(profile, asked, given, log, cells.file)
        )
        _check_fields(target, given)
        mapping = suggest.mapping(profile, target, given)
    _check_fields(target, given)
    words.check(asked.words, target)
    reading = Reading(
        dataset=target.name,
        mapping={name: mapping[name] for name in target.fields if mapping.get(name)},
        constants=asked.constants,
        sheet=cells.sheet,
        encoding=cells.encoding,
        words=words.combined(earlier.reading.words if earlier else {}, asked.words),
        date_order=asked.date_order,
        decimal=asked.decimal,
    )
    return Mapped(reading, earlier, notes)


def check(mapped: Mapped, asked: Reading, header: list[str]) -> None:
    reading, target = mapped.reading, mapped.dataset
    for name, columns in reading.mapping.items():
        if len(columns) > (2 if target.fields[name].kind.is_time else 1):
            raise Refused(f"{name} takes one column; only a date can take a second, for its time.")
    filled = reading.mapping.keys() | reading.constants.keys()
    if missing := [name for name in target.required if name not in filled]:
        name = missing[0]
        remedies = [Remedy(Action.MAP, name, "if one of them holds it")]
        if name not in target.required_columns:
            remedies.append(Remedy(Action.SET, name, "if none does"))
        raise refusal(
            f"As {target.label.lower()}, the file needs its {target.fields[name].label.lower()}. "
            f"The columns are: {', '.join(header)}.",
            *remedies,
            Remedy(Action.CHOOSE_DATASET, case="if the file holds something else"),
        )
    if unset := mapped.still_to_set(asked):
        raise refusal(
            f"Last time, {unset[0]} was set by hand for a file like this, and that is never "
            "assumed.",
            Remedy(Action.SET, unset[0]),
            Remedy(Action.UNMAP, unset[0], "if it has none"),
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


def _has_only_field_names(header: list[str]) -> bool:
    names = layouts.signature(header)
    return any(names <= layouts.signature(each.fields) for each in datasets.DATASETS.values())


def _suggested_dataset(
    profile: Profile, asked: Reading, given: Mapping, log: Log, file: str
) -> Dataset:
    has_orders = any(record.dataset == "orders" for record in log.imports())
    found = suggest.dataset(profile, given, set(asked.constants), file, has_orders)
    if found is None:
        fields = f" with the fields {', '.join(given)}" if given else ""
        raise refusal(
            f"The header does not say which dataset{fields} this is. The columns are: "
            f"{', '.join(profile.header)}.",
            Remedy(Action.CHOOSE_DATASET),
        )
    return found


def _overridden(known: Mapping, given: Mapping) -> Mapping:
    """A column that is given to one field is taken from the field that had it."""
    moved = {name for field, names in given.items() if known.get(field) != names for name in names}
    return {field: names for field, names in known.items() if moved.isdisjoint(names)} | given


def _check_fields(target: Dataset, given: Mapping) -> None:
    if unknown := sorted(given.keys() - target.fields.keys()):
        raise Refused(
            f"{target.name} has no field {unknown[0]}. Its fields are: {', '.join(target.fields)}."
        )


def _in_header(cells: Cells, mapping: Mapping) -> Mapping:
    """With the columns as this file spells them."""
    return {name: list(map(cells.find, columns)) for name, columns in mapping.items()}
