"""Sources: saved queries on the user's databases, which every refresh pulls."""
