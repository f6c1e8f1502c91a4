"""The import log, and the merged datasets and import stats that are cached from it."""
