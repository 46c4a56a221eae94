"""GitHub, from its REST API and its raw file host."""
