"""The forms that edit settings, accounts, rules and annotations."""
