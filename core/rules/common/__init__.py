"""The rules that the systems have in common, each reaching the rest through the ruleset."""
