"""Adding files: the upload form, and the files that wait in the inbox."""
