"""What reports can be split by, and what they work out."""
