"""Stack Overflow and the other Stack Exchange sites: questions as threads, tags and searches."""
