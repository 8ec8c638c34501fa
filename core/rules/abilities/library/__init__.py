"""Finding definitions: the SRD's, and a table's own."""
