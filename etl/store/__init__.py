"""The import log, and the merged datasets and outlines that are cached from it."""
