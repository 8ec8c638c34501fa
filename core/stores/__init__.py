"""Where commits are kept: memory, or eventsourcing's recorders for SQLite and PostgreSQL."""

from .store import Store


def open_store(where: str) -> Store:
    if where == ":memory:":
        from .memory import MemoryStore

        return MemoryStore()
    if where.startswith(("postgresql://", "postgres://")):
        from .postgres import PostgresStore

        return PostgresStore(where)
    from .sqlite import SQLiteStore

    return SQLiteStore(where)
