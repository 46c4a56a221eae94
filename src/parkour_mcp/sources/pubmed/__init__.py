"""PubMed records and PMC full texts, from NCBI's E-utilities and from Europe PMC."""
