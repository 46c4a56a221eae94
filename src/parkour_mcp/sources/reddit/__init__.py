"""Reddit: through its API with the user's client id, else from a third-party archive."""
