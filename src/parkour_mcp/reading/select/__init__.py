"""The ways of taking a part from a Document. Each works on every format and source."""
