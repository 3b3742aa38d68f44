"""The methods that infer new entries from the graph."""
