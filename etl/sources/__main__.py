"""Where `workbook` starts its process."""

from etl.sources import without_pandas
from etl.sources.sheets import reader

without_pandas.block_import()
reader.main()
