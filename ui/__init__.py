"""What pages share: the session, the sidebar, words, cards, charts and tables."""
