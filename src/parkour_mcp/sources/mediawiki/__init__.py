"""Wikipedia and every other MediaWiki site."""
