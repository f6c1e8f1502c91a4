"""Where `workbook` starts its process."""

from etl.reading import sheet_reader

sheet_reader.main()
