"""A message's own words, apart from signatures and quoted mail."""
