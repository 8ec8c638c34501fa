"""The rules that every system shares, each reaching the rest through the ruleset."""
