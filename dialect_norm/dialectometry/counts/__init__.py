"""From a corpus to counts for each site, which every analysis starts from."""
