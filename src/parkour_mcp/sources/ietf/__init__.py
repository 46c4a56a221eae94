"""RFCs, Internet-Drafts and subseries, from the RFC Editor, the Datatracker and BibXML."""
