"""All network traffic: the guarded client, pacing and the browser."""
