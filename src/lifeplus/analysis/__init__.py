"""What `identify`, the search and the logic compiler share: how patterns grow, and where ships go and what they hit."""
