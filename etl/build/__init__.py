"""From the imports to a published build: the graph of models, its runner, and clearing up."""
