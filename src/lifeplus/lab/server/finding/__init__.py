"""The server's side of the Find tab: from its form to a search, from the search to cards, and its examples."""
