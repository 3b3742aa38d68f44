"""A file for each tab. Its actions are plain functions, and `lay_out` puts them on the page."""
