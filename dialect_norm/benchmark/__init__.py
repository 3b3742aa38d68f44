"""The dialect-to-standard benchmark of Kuparinen, Miletić and Scherrer (2023), with its speakers."""
