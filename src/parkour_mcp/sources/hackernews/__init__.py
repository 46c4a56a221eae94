"""Hacker News: stories and comments as threads, front pages, searches and profiles."""
