"""HTML to Markdown: small passes over the tree, then one call to turbohtml's writer."""
