"""What each column of a previewed file means, what else it could mean, and changing that."""

from etl.intake import split_times, tax_and_shipping
from etl.intake.suggest import amounts, planned_dates
from etl.preview import Preview
from etl.store import value_includes
from etl.store.records import ImportConfig, Summed
from warehouse.catalogue import kept
from warehouse.catalogue.datasets import DATASETS, PROMISES, WITH_SEVERAL_COLUMNS
from warehouse.catalogue.fields import FIELDS

# The fields that a column fills, KEPT if it is a custom column and SUMMED if it is an amount.
# A known system can give one column to two fields.
Meaning = tuple[str, ...]
NOT_USED: Meaning = ()
KEPT, SUMMED = "(kept)", "(summed)"
OWN_LABELS = {KEPT: "Custom column, to filter by", SUMMED: "Add up as an amount"}
# Before a field's name: the column is a further part of that field, such as a date's time.
PART_OF = "+"
# The questions whose answers change the mapping, each with the fields that it is about.
ABOUT = {
    amounts.QUESTION: {*amounts.VALUES, "unit_price", "units_ordered"},
    planned_dates.QUESTION: {*PROMISES, "ship_date", "delivered_date"},
    value_includes.NAME: set(value_includes.VALUE_FIELDS),
    **{question: {name} for name, question in tax_and_shipping.QUESTIONS.items()},
}


def of(import_config: ImportConfig, column: str) -> Meaning:
    fields = [
        name if columns[0] == column else PART_OF + name
        for name, columns in import_config.mapping.items()
        if column in columns
    ]
    own = {KEPT: import_config.kept_names, SUMMED: import_config.amount_names}
    return (*fields, *(meaning for meaning, columns in own.items() if column in columns))


def choices(preview: Preview, column: str) -> dict[Meaning, str]:
    """Returns the meanings that the user can give a column, each with its label."""
    shown = preview.import_config
    fields = list(DATASETS[str(shown.dataset)].fields.values())
    if figures := preview.unused_figures.get(column):
        fields.sort(
            key=lambda each: not (each.kind.is_time if figures == "dates" else each.kind.is_number)
        )
    offered = [NOT_USED, (KEPT,)] if shown.dataset in kept.OWNERS else [NOT_USED]
    if shown.dataset in kept.WITH_AMOUNTS:
        offered.append((SUMMED,))
        filled = [name for name in of(shown, column) if name in FIELDS]
        if filled and FIELDS[filled[0]].kind.is_number:
            offered += [(*filled, SUMMED)]
    for field in fields:
        offered.append((field.name,))
        parts = shown.mapping.get(field.name, [])
        has_room = field.kind.is_time and len(parts) < split_times.MOST_COLUMNS
        if parts and column not in parts and (has_room or field.name in WITH_SEVERAL_COLUMNS):
            offered.append((PART_OF + field.name,))
    labels = {each: label(each) for each in [*offered, of(shown, column)]}
    if total := shown.read_in_place.get(column):
        labels[NOT_USED] = f"Read in place of {total}"
    return labels


def label(meaning: Meaning) -> str:
    def of_one(name: str) -> str:
        if name in OWN_LABELS:
            return OWN_LABELS[name]
        field = FIELDS[name.removeprefix(PART_OF)]
        if name != field.name:
            return f"{field.label} ({'month, day or time' if field.kind.is_time else 'add to it'})"
        # A bare "Shipped" or "Ordered" could as well be a quantity.
        is_bare = field.kind.is_time and " " not in field.label
        return f"{field.label} (date)" if is_bare else field.label

    return " + ".join(map(of_one, meaning)) or "Not used"


def choose(asked: ImportConfig, shown: ImportConfig, column: str, meaning: Meaning) -> None:
    """Writes into a request that a column has this meaning.

    The other columns stay suggestions, because no question is asked of one that the user mapped.
    """
    asked.dataset = shown.dataset
    for question, concerned in ABOUT.items():
        # An earlier answer would undo this choice, or pass to another column.
        if concerned.intersection(of(shown, column)):
            asked.answers.pop(question, None)
    for name, columns in shown.mapping.items():
        if columns == [column]:
            asked.mapping.pop(name, None)
            asked.scales.pop(name, None)
        elif column in columns:
            asked.mapping[name] = [each for each in columns if each != column]
    fields = [each for each in meaning if each not in OWN_LABELS]
    for each in fields:
        name = each.removeprefix(PART_OF)
        asked.mapping[name] = [column] if name == each else [*shown.mapping[name], column]
        asked.constants.pop(name, None)
        asked.scales.pop(name, None)
    asked.unused = [each for each in asked.unused if each != column] + ([] if fields else [column])
    # Once the request names a custom column none is suggested, so it names those that are shown.
    # An amount or an order number may show the file to be an invoice, which keeps none unasked.
    if asked.kept is not None or {SUMMED, "order_id"}.isdisjoint(meaning):
        asked.kept = {
            **(asked.kept or {}),
            **dict.fromkeys(shown.kept_names, ""),
            column: "" if KEPT in meaning else None,
        }
    asked.summed[column] = (asked.summed.get(column) or Summed()) if SUMMED in meaning else None


def to_check(preview: Preview) -> dict[str, str]:
    """Returns the columns whose suggested meaning may well be wrong, each with the reason."""
    mapping = preview.import_config.mapping
    return {mapping[name][0]: why for name, why in preview.unsure.items() if name in mapping}


def by_importance(preview: Preview) -> list[str]:
    """Returns the columns: doubtful ones, used ones, unused figures, custom ones and the rest."""
    shown = preview.import_config
    mapped = {column for columns in shown.mapping.values() for column in columns}
    mapped |= {*shown.read_in_place, *shown.amounts}
    groups = [
        to_check(preview),
        mapped,
        preview.could_sum,
        preview.unused_figures,
        shown.kept_names,
    ]
    return sorted(preview.header, key=lambda column: [column not in group for group in groups])
