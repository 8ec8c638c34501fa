"""An ability in words, made from its definition."""
