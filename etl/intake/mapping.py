"""Decides how a file is read: what the user says, else what was used before, else a suggestion."""

from dataclasses import replace
from functools import cached_property
from zoneinfo import ZoneInfo

from etl import systems
from etl.intake import (
    custom_columns,
    customer_keys,
    invoices,
    known_words,
    remembered,
    return_reason_column,
    row_type_column,
    scales,
    summed_columns,
    values,
    words,
)
from etl.intake.mapping_answers import MappingAnswers
from etl.intake.shaping import row_filters
from etl.intake.shaping.dated_columns import DATE, VALUE
from etl.intake.stages import Mapped
from etl.intake.suggest import amounts, close_matches, other_kinds, purposes, stock_columns
from etl.intake.suggest import columns as by_columns
from etl.intake.suggest import dataset as by_dataset
from etl.intake.suggest.profile import Profile
from etl.intake.suggest.stored_numbers import StoredNumbers
from etl.intake.suggest.suggestion import Mapping, Suggestion
from etl.problems import Action, FileRefused, FileWarning, Problem, Remedy, WarningKind
from etl.readers.cells import Cells
from etl.store import layouts
from etl.store.log import Log
from etl.store.records import Import, ImportConfig
from etl.systems import revisions
from warehouse.catalogue import datasets
from warehouse.catalogue.datasets import CUSTOMER, Dataset
from warehouse.catalogue.kept import WITH_AMOUNTS
from workspace.directions import Direction
from workspace.errors import Refused
from workspace.settings import Settings

NEW_ANSWER = "The earlier files of this layout stay as they were read, until you add them again."
FIRST_FORMAT_WITH_INBOUND = 3
# These datasets too have little more than an order's number and an amount.
LIKE_AN_INVOICE = ("order_discount_codes", "charges")
NEW_HEADER = "Its header is new. Add one such file by hand, and the rest will follow."


def decide(
    log: Log, cells: Cells, asked: ImportConfig, config: Settings, is_unattended: bool = False
) -> Mapped:
    """The dataset, shaping and mapping for a file. They may still be incomplete."""
    values.prepare(cells)
    decision = _Decision(log, cells, asked, config)
    earlier, system = decision.earlier, decision.system
    if earlier:
        return decision.as_remembered(earlier, is_unattended)
    if is_unattended and not (system or cells.pull or by_dataset.with_all_fields(cells.header)):
        other_kinds.refuse(Profile(cells, ImportConfig(), config), cells.header)
        raise Refused(NEW_HEADER)
    return decision.by_system(system) if system else decision.by_suggestion()


class _Decision:
    def __init__(self, log: Log, cells: Cells, asked: ImportConfig, config: Settings) -> None:
        self._log, self._cells, self._asked, self._config = log, cells, asked, config
        self._given: Mapping = {name: [] for name in asked.constants}
        self._given |= _in_header(cells, asked.mapping)
        self.earlier = remembered.layout(log, cells, asked, config)
        if self.earlier and invoices.is_outgrown(cells, self.earlier):
            self.earlier = None
        system = systems.of(cells.header)
        self.system = system if system and asked.dataset in (None, system.dataset) else None
        self._before = (
            revisions.revised(self.earlier, cells.header) if self.earlier else ImportConfig()
        )
        self._is_invoice = self._before.is_invoice and not invoices.holds_orders(self._given)
        self._stored = {way: StoredNumbers(log, cells, way) for way in Direction}
        self._answers = MappingAnswers(cells, asked, self._before)
        for name in self._answers.reopened_fields:
            self._given.pop(name, None)

    def as_remembered(self, earlier: Import, is_unattended: bool) -> Mapped:
        cells, target = self._cells, self._checked(datasets.get(earlier.dataset))
        mapping = self._overridden(_in_header(cells, self._before.mapping))
        mapping = self._with_return_reason(target, self._with_row_type(target, mapping))
        if self._asked.amounts and not self._is_invoice:
            # Its orders may be stored only through this layout, so they are no evidence.
            found = Suggestion(self._profile, self._given, mapping)
            self._is_invoice = invoices.is_one(found, summed=(), stored_share=0)
            if self._is_invoice:
                invoices.leave_only_its_own(found)
                mapping = found.chosen
        warnings = revisions.warnings_on_next(earlier)
        if stock_columns.predates_them(earlier):
            added, notes = stock_columns.for_older_layout(self._suggestion(target, mapping))
            mapping, warnings = mapping | added, warnings + notes
        if column := self._answers.undecided_value(mapping):
            undecided = Suggestion(self._profile.reading_as(target), {}, mapping)
            mapping = amounts.with_level_settled(undecided, target, column)
        if earlier.version < FIRST_FORMAT_WITH_INBOUND:
            warnings += self._warn_if_no_sales(target)
        if self._answers.new:
            found = Suggestion(self._profile, self._given, dict(mapping))
            self._answers.apply(found, target)
            if found.chosen != mapping and earlier.sha256 != cells.sha256:
                warnings.append(FileWarning(WarningKind.CHANGES_STORED, NEW_ANSWER))
            mapping = found.chosen
        new_columns = remembered.new_columns(cells, earlier, mapping)
        if not new_columns:
            return replace(self._mapped(target, mapping, {}), warnings=warnings)
        if not (self._asked.dataset or cells.pull):
            other_kinds.refuse(self._profile, new_columns)
        found = self._suggestion(target, mapping)
        # Earlier files may have had the same headings, and their rows are stored without them.
        mappable = set(new_columns) - set(cells.heading_columns)
        for name, columns in list(found.chosen.items()):
            is_own_name = layouts.signature(columns[:1]) == layouts.signature([name])
            is_taken = set(columns) <= mappable and (is_own_name or not is_unattended)
            if name not in mapping and not is_taken:
                found.drop(name)
        mapped = self._confirmed(found, target)
        unused = remembered.new_columns(cells, earlier, mapped.import_config.mapping)
        if unused := [name for name in unused if name not in mapped.import_config.custom_names]:
            facts = f"Columns that are new, and not stored: {', '.join(unused)}."
            warnings.append(FileWarning(WarningKind.NEW_COLUMNS, facts))
        return replace(mapped, warnings=warnings)

    def _warn_if_no_sales(self, target: Dataset) -> list[FileWarning]:
        if self.system or target.name not in purposes.OF_SALES:
            return []
        return purposes.warn_if_no_sales(self._profile, self._cells.title, bool(self.earlier))

    def by_system(self, system: systems.System) -> Mapped:
        target = self._checked(datasets.get(system.dataset))
        mapping = self._overridden(system.mapping(self._cells.header))
        if system.has_other_columns or not system.columns:
            return self._suggested(target, mapping)
        return self._mapped(target, mapping, {})

    def by_suggestion(self) -> Mapped:
        named = datasets.get(self._asked.dataset) if self._asked.dataset else None
        if not self._cells.is_unpivoted:
            target = self._checked(named or self._suggested_dataset())
            if invoiced := self._as_invoice(target, is_named=bool(named)):
                self._is_invoice = True
                return self._suggested(invoiced, self._given)
            # A field that only orders have chooses that dataset too.
            warnings = self._warn_if_no_sales(target) if named or self._given else []
            mapped = self._suggested(target, self._given)
            return replace(mapped, warnings=[*mapped.warnings, *warnings])
        evident, field = by_dataset.of_dated_columns(self._profile, self._cells.title) or (
            None,
            None,
        )
        target = self._checked(named or evident or self._dataset_of_dated_columns())
        dated = by_dataset.dated_mapping(
            self._profile, target, field if target is evident else None
        )
        mapped = self._suggested(target, self._overridden(dated))
        if target.units and self._profile.has_any(VALUE, by_dataset.WITH_CENTS):
            mapped.unsure[target.units] = "They have cents. If they are money, export the units."
        elif not (named or evident) and target.units:
            mapped.unsure[target.units] = (
                "Nothing says whether the figures are sales, stock or a forecast."
            )
        return mapped

    def _as_invoice(self, target: Dataset, is_named: bool) -> Dataset | None:
        """The dataset of the orders that the file gives its amounts to, if it is an invoice."""
        if target.name in ("order_lines", *(() if is_named else LIKE_AN_INVOICE)):
            target = datasets.get("orders")
        can_be = target.name in WITH_AMOUNTS and self._given.keys() <= target.fields.keys()
        if not (self._asked.amounts and can_be):
            return None
        found = self._suggestion(target, self._given)
        share = self._stored[target.direction].share(found.column("order_id"))
        summed = summed_columns.asked_for(self._cells, self._asked)
        return target if invoices.is_one(found, summed, share) else None

    def _dataset_of_dated_columns(self) -> Dataset:
        names = ["sales", "stock_snapshot", "sales_forecasts"]
        if self._profile.has_future(DATE):
            names.reverse()
        fitting = [name for name in names if self._given.keys() <= datasets.get(name).fields.keys()]
        return datasets.get((fitting or names)[0])

    def _suggested(self, target: Dataset, given: Mapping) -> Mapped:
        found = self._suggestion(target, given)
        found.chosen = self._with_return_reason(target, self._with_row_type(target, found.chosen))
        mapped = self._confirmed(found, target)
        return replace(mapped, warnings=remembered.lost_filters(self._log, self._cells))

    def _suggestion(self, target: Dataset, given: Mapping) -> Suggestion:
        found = by_columns.suggest(self._profile, target, given)
        by_columns.add_last_fields(found, target)
        is_to_be_kept = found.column(CUSTOMER) in custom_columns.asked_for(self._cells, self._asked)
        if is_to_be_kept and not found.is_decided(CUSTOMER):
            found.drop(CUSTOMER)
        if self.system:
            kept = self.system.without_misleading(found.chosen) | given
            for name in found.close | (found.chosen.keys() - kept):
                found.drop(name)
        if "order_id" in target.fields and not (self.earlier or self.system):
            self._stored[target.direction].find_order_number(found)
        if self._is_invoice:
            invoices.leave_only_its_own(found)
        return found

    def _with_row_type(self, target: Dataset, mapping: Mapping) -> Mapping:
        if self.system or self._is_invoice or "row_type" in mapping | self._given:
            return mapping
        so_far = self._shaping.model_copy(update={"dataset": target.name, "mapping": mapping})
        column = row_type_column.suggested(self._cells, so_far, self.earlier)
        return mapping | {"row_type": [column]} if column else mapping

    def _with_return_reason(self, target: Dataset, mapping: Mapping) -> Mapping:
        if self.system or self._is_invoice or "return_reason" in mapping | self._given:
            return mapping
        column = return_reason_column.suggested(self._cells, target, mapping)
        is_wanted = column and column not in self._shaping.unused
        return mapping | {"return_reason": [str(column)]} if is_wanted else mapping

    def _confirmed(self, found: Suggestion, target: Dataset) -> Mapped:
        """Completes a suggestion with what is to be confirmed or asked, and with the answers."""
        proposal = None
        if not self._asked.takes_close_matches:
            proposal = close_matches.set_aside(found, target)
        undecided = [] if self.system else list(filter(found.is_used, found.undecided_dates))
        # A remembered layout's revenue is in doubt only if a new column is to give it.
        is_open = not self.earlier or any(map(found.column, amounts.VALUES))
        is_open = is_open and not self._is_invoice
        rivals = amounts.rivals(found, target) if is_open and not self.system else {}
        self._answers.apply(found, target)
        if proposal and amounts.QUESTION in self._answers.new:
            proposal = proposal.without(amounts.VALUES)
        mapped = self._mapped(target, found.chosen, rivals)
        return replace(mapped, unsure=found.unsure, proposal=proposal, undecided_dates=undecided)

    def _mapped(self, target: Dataset, mapping: Mapping, rivals: dict[str, str]) -> Mapped:
        rivals = rivals or self._answers.unsettled_rivals(mapping)
        import_config = self._answers.remembered_with(self._import_config(target, mapping), rivals)
        import_config = customer_keys.protected(self._log, self._cells, import_config)
        import_config.undecided_value = self._asked.undecided_value or self._undecided(
            target, mapping
        )
        chosen = summed_columns.with_chosen_reading(self._cells, import_config, self._asked)
        return Mapped(
            import_config, self.earlier, [], {}, rival_amounts=rivals, chosen_readings=chosen
        )

    def _undecided(self, target: Dataset, mapping: Mapping) -> str | None:
        """The amount of which no file has shown whether it is the order's or the line's."""
        is_open = self._answers.undecided_value(mapping) if self.earlier else not self.system
        if not is_open or "order_value" not in target.fields:
            return None
        return amounts.undecided_value(Suggestion(self._profile, self._given, mapping))

    def _suggested_dataset(self) -> Dataset:
        if not self._given:
            other_kinds.refuse(self._profile, self._profile.header)
        set_fields, cells = set(self._asked.constants), self._cells
        target = purposes.suggest(
            self._profile, self._given, self._asked, cells, self._log.imports()
        )
        proposal = None
        if target and not self._asked.takes_close_matches:
            found = self._suggestion(target, self._given)
            proposal = close_matches.set_aside(found, target)
            if proposal and len(found.chosen.keys() | set_fields) < by_dataset.FEWEST_FIELDS:
                target = None
        if target is None and self._asked.amounts:
            # A carrier's invoice may have nothing but the order's number beside its amounts.
            target = datasets.get("orders")
        if target is None:
            fields = f" with the fields {', '.join(self._given)}" if self._given else ""
            lead = "The header does not say" if cells.has_header else "With no header, nothing says"
            facts = (
                f"{lead} which dataset{fields} this is. The columns are: {', '.join(cells.header)}."
            )
            raise FileRefused(Problem(facts, (Remedy(Action.CHOOSE_DATASET),), proposal=proposal))
        return target

    def _overridden(self, known: Mapping) -> Mapping:
        """Lays what the user says over a known mapping.

        A column that is given to one field, or to none, is taken from the field that had it.
        """
        moved = set(self._asked.unused)
        for field, names in self._given.items():
            moved.update(names if known.get(field) != names else ())
        staying = {field: names for field, names in known.items() if moved.isdisjoint(names)}
        return staying | self._given

    def _checked(self, target: Dataset) -> Dataset:
        if unknown := sorted(self._given.keys() - target.fields.keys()):
            fields = ", ".join(target.fields)
            raise Refused(f"{target.name} has no field {unknown[0]}. Its fields are: {fields}.")
        words.check(self._asked.words, target)
        return target

    @cached_property
    def _profile(self) -> Profile:
        given = (_in_header(self._cells, self._before.mapping) | self._given).get("row_type")
        shaping = row_type_column.with_only_sales(self._cells, self._shaping, given)
        return Profile(self._cells, shaping, self._config)

    @cached_property
    def _earlier_words(self) -> words.Words:
        if self.earlier is None:
            return {}
        return remembered.words(
            self._log, self._cells, self.earlier, self._asked, self._config.zone
        )

    @cached_property
    def _shaping(self) -> ImportConfig:
        asked, before, cells = self._asked, self._before, self._cells
        filters = before.filters if asked.filters is None else asked.filters
        if filters is None:
            usual = row_filters.of_system(cells, self.system) if self.system else []
            filters = usual or (None if self.earlier else row_filters.suggested(cells))
        customer_keys.prepare_for_filters(self._log, cells, filters or [])
        filled = before.fill_down if asked.fill_down is None else asked.fill_down
        return ImportConfig(
            filters=filters
            and [
                each.model_copy(update={"column": cells.find(each.column)})
                for each in filters
                if each.values
            ],
            fill_down=filled and list(map(cells.find, filled)),
            words=words.combined(self._earlier_words, asked.words),
            unused=asked.unused,
        )

    def _import_config(self, target: Dataset, mapping: Mapping) -> ImportConfig:
        asked, cells, earlier_words = self._asked, self._cells, self._earlier_words
        usual, stand_ins = {}, {}
        of_flags = known_words.of_flag_columns(cells, mapping)
        if self.system:
            usual = known_words.usual(self.system, mapping)
            stand_ins = known_words.stand_ins(
                self.system, cells, mapping, self._config, earlier_words
            )
        constants = dict(asked.constants)
        if cells.pull and target.is_often_undated and not mapping.get(str(target.dated_by)):
            # A table of stock without a date is the stock of now.
            day = cells.pull.started_at.astimezone(ZoneInfo(self._config.zone)).date()
            constants[str(target.dated_by)] = day.isoformat()
        mapping = {name: mapping[name] for name in target.fields if mapping.get(name)}
        alike, imports = remembered.mapped_alike(self._log, self.earlier), self._log.imports()
        import_config = ImportConfig(
            dataset=target.name,
            mapping=mapping,
            constants=constants,
            sheet=cells.sheet,
            encoding=cells.encoding,
            has_header=cells.has_header,
            filters=self._shaping.filters,
            fill_down=self._shaping.fill_down,
            kept=custom_columns.decide(cells, target.name, asked, alike, imports),
            words=words.combined(usual, of_flags, earlier_words, stand_ins, asked.words),
            scales=scales.decide(cells, mapping, asked, self._before),
            date_order=asked.date_order,
            decimal=asked.decimal,
            is_invoice=self._is_invoice,
        )
        import_config.summed = summed_columns.decide(cells, import_config, asked, alike, imports)
        return import_config


def _in_header(cells: Cells, mapping: Mapping) -> Mapping:
    """Returns the mapping with its columns spelled as in this file."""
    return {name: list(map(cells.find, columns)) for name, columns in mapping.items()}
