"""A step-by-step black box: SQLite's transactions, on a table that has room for one row.

swfa learn --kind mealy --symbols BEGIN,COMMIT,ROLLBACK,INSERT,DELETE,SELECT --reset RESET \
    -- python3 examples/sqlite_transactions.py
"""

import sqlite3
import sys

STATEMENTS = {
    "BEGIN": "BEGIN",
    "COMMIT": "COMMIT",
    "ROLLBACK": "ROLLBACK",
    "INSERT": "INSERT INTO items VALUES (1)",
    "DELETE": "DELETE FROM items",
    "SELECT": "SELECT count(*) FROM items",
}


def fresh_database() -> sqlite3.Connection:
    # With any other isolation level, Python would send BEGIN by itself.
    database = sqlite3.connect(":memory:", isolation_level=None)
    database.execute("CREATE TABLE items (id INTEGER PRIMARY KEY)")
    return database


def step(database: sqlite3.Connection, name: str) -> str:
    try:
        row = database.execute(STATEMENTS[name]).fetchone()
    except sqlite3.Error as error:
        return str(error)
    return f"count {row[0]}" if row else "ok"


database = fresh_database()
for line in sys.stdin:
    if line.strip() == "RESET":
        database.close()
        database = fresh_database()
    else:
        print(step(database, line.strip()), flush=True)
