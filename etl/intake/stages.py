"""What each stage of intake gives to the next.

    Cells -> Mapped -> Texts -> Typed -> Rows

`read_rows` in __init__.py runs them. The rows themselves stay in the file's own DuckDB connection,
and each value names the tables that its stage adds there. Those stay for the stages after it, for
reconciling and for the preview.
"""

from dataclasses import dataclass, field

from etl.problems import Code, FileWarning, Proposal, Remedy
from etl.store.records import Import, ImportConfig
from warehouse.catalogue import datasets
from warehouse.catalogue.datasets import Dataset


@dataclass(frozen=True)
class Mapped:
    """Which dataset the file is, and which column fills which field. It has no table."""

    import_config: ImportConfig
    # The import whose layout the file has.
    earlier: Import | None
    warnings: list[FileWarning]
    # For each suggestion that may well be wrong, why.
    unsure: dict[str, str]
    proposal: Proposal | None = None
    # The columns of which it is to be asked whether they are plans.
    undecided_dates: list[str] = field(default_factory=list)
    # The columns that could give the revenue, each with the field that it would fill.
    rival_amounts: dict[str, str] = field(default_factory=dict)
    # The user's own amounts of which the request says whether their rows add up.
    chosen_readings: set[str] = field(default_factory=set)

    @property
    def dataset(self) -> Dataset:
        return datasets.get(str(self.import_config.dataset))

    def still_to_set(self, asked: ImportConfig) -> list[str]:
        """Returns the fields that were set by hand last time, and have no value yet.

        This file may be another client's or day's.
        """
        answered = {*self.import_config.mapping, *self.import_config.constants, *asked.mapping}
        set_before = self.earlier.reading.constants if self.earlier else {}
        return [name for name in set_before if name not in answered]


@dataclass(frozen=True)
class Texts:
    """The view `texts`: row_no, has_extra_cells and each field as text, for the rows of data.

    The table `layout_rows` has the row_no of the others, such as totals.
    """

    dataset: Dataset
    # For each field, the SQL over `cells` that the view has for it.
    sources: dict[str, str]
    # The same for each kept column and amount, by the name that it is stored under.
    kept: dict[str, str]
    warnings: list[FileWarning]
    # The same for the further columns of a field that adds several up.
    addends: dict[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Typed:
    """The rows with each field in its type.

    The table `typed` has row_no, the fields, the kept columns, and `problem` if a row could not be
    read. The table `bad` has row_no, field and reason for each row that cannot be stored.
    """

    dataset: Dataset
    fields: list[str]
    # Now with the date order and decimal mark.
    import_config: ImportConfig
    warnings: list[FileWarning]
    # What might mend the bad rows.
    remedies: tuple[Remedy, ...] = ()
    # The codes of the field `row_type` or `stock_status`, each with its meaning.
    row_types: list[Code] = field(default_factory=list)
    # The fields of the table `typed_returns`, which has the returns among orders or lines.
    return_fields: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Rows:
    """The result of intake, after which the table `typed` has only good rows.

    If any were bad, the table `skipped` has their line, column, value, reason and fields as text.
    """

    fields: list[str]
    import_config: ImportConfig
    warnings: list[FileWarning]
    remedies: tuple[Remedy, ...]
    count: int
    skipped: int
    # Whether the table `split_rows` has rows that are deliveries of one line.
    has_split_lines: bool = False
    row_types: list[Code] = field(default_factory=list)
    return_fields: list[str] = field(default_factory=list)
    unsure: dict[str, str] = field(default_factory=dict)
    proposal: Proposal | None = None
