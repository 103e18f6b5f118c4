"""The desk: the pages on which people mark and review, and their server."""
