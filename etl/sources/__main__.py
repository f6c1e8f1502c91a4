"""Where `workbook` starts its process."""

from etl.sources import sheet_reader

sheet_reader.main()
