"""Finds the rows of data in a report's layout, and completes those that lean on the rows above.

Rows keep their place in `cells`. Those that are left out are listed in the table `layout_rows`.
"""

from etl.intake.shaping import filling, further_lines, heading_columns, layout_rows, row_filters
from etl.intake.stages import Mapped
from etl.problems import FileWarning
from etl.readers.cells import Cells
from warehouse.catalogue.datasets import CUSTOMER


def shape(cells: Cells, mapped: Mapped) -> list[FileWarning]:
    warnings = cells.warnings
    if set(mapped.import_config.mapping.get(CUSTOMER, [])) & set(cells.heading_columns):
        warnings = heading_columns.warnings_without_names(cells)
    warnings = warnings + layout_rows.find(cells, mapped.dataset, mapped.import_config)
    # Before the filters, so that a further line goes or stays with its order. A query's rows come
    # in any order.
    if not cells.pull:
        warnings += further_lines.complete(cells, mapped)
    warnings += filling.fill_down(cells, mapped.import_config.fill_down or [])
    filling.count_merged_figures_once(cells, mapped)
    filling.count_merged_amounts_once(cells, mapped.import_config)
    warnings += filling.warn_of_gaps(cells, mapped)
    return warnings + row_filters.apply(cells, mapped.import_config)
