"""The application's state: one SQLite database, its migrations, and tables of typed values."""
