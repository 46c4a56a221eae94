"""DOIs of every registration agency."""
