"""How alike the sites are: profiles, clusters, topics and projections."""
