"""The inbox folder, whose files a refresh adds with nobody there."""
