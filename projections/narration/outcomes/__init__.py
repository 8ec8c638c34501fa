"""The outcomes of an action in sentences, and the sentences in rows."""
