"""Charts, pages and files of results."""
