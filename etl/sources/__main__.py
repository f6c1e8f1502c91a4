"""Where `workbook` starts its process."""

from etl.sources.sheets import reader

reader.main()
