"""Writes the same rows in each format that is read as rows."""

import csv
import io
import json
from xml.sax.saxutils import escape

from tests.support.agents import Agent


def as_csv(rows, **dialect):
    out = io.StringIO()
    writer = csv.DictWriter(out, list(rows[0]), **dialect)
    writer.writeheader()
    writer.writerows(rows)
    return out.getvalue()


def as_xml(rows):
    def element(row):
        return "".join(f"<{name}>{escape(value)}</{name}>" for name, value in row.items())

    return "<shop>" + "".join(f"<order>{element(row)}</order>" for row in rows) + "</shop>"


def as_table(rows):
    return json.dumps({"columns": list(rows[0]), "rows": [list(row.values()) for row in rows]})


WRITERS = {
    "application/json": json.dumps,
    "text/csv": as_csv,
    "text/tab-separated-values": lambda rows: as_csv(rows, delimiter="\t"),
    "application/xml": as_xml,
    "application/x-ndjson": lambda rows: "".join(json.dumps(row) + "\n" for row in rows),
    "application/vnd.table+json": as_table,
}


def rows_in(body):
    """The rows of a reply's body, out of their envelope and as objects."""
    while isinstance(body, dict):
        if body.keys() == {"columns", "rows"}:
            return [dict(zip(body["columns"], row, strict=True)) for row in body["rows"]]
        body = next(member for member in body.values() if isinstance(member, dict | list))
    return body


def answering(server, tool, content, content_type, **options):
    """An agent whose one operation answers with this text or these bytes."""
    content = content.encode() if isinstance(content, str) else content
    server.answer(content, headers={"Content-Type": content_type})
    return Agent(tool, **options)
