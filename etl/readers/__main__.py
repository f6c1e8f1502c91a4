"""Where `workbook` starts its process."""

from etl.readers import without_pandas
from etl.readers.sheets import reader

without_pandas.block_import()
reader.main()
