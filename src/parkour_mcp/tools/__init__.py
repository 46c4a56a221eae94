"""The tools that belong to no source, and the box that holds them all."""
