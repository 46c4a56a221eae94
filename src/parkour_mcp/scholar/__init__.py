"""Works, retraction checks, the research shelf and its exports."""
