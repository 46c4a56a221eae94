"""A module or package for each service: its routes, its API calls and its tool."""
