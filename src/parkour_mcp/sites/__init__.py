"""A question to a whole site, answered from the index that it publishes and a few of its pages."""
