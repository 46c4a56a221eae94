"""Zip, tar and compressed files, which are only ever unpacked in memory and within limits."""
