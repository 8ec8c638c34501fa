"""Characters and monsters from other programs' files.

`recognise` finds them, a reader for each format gives `Figures`, and `enrolling` makes a stat block
of those, with the abilities that are known by name.
"""
