"""Adding, changing and listing the sources that a refresh pulls from."""
