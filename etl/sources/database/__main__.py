"""Where `asking` starts its process."""

from etl.sources import without_pandas
from etl.sources.database import reader

without_pandas.block_import()
reader.main()
