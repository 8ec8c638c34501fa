"""What creatures can do, and what each ability is, told from its definition."""
