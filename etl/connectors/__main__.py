"""Where `database_client` starts its process."""

from etl.connectors import reader
from etl.readers import without_pandas

without_pandas.block_import()
reader.main()
