"""Where `asking` starts its process."""

from etl.sources.database import reader

reader.main()
