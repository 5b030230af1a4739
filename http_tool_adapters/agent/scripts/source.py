"""The code that the sandbox runs: the model's script, and the functions that we give it."""

import re
import textwrap

from http_tool_adapters.agent.scripts.limits import MODULES

# Answers come as JSON text, which crosses faster than objects; one that holds bytes, in a list.
# Builtins are bound as defaults, since a script may well name a variable `list` or `type`.
PRELUDE = """
from json import loads as _loads

def _as_data(value, isinstance=isinstance, iter=iter, len=len, list=list, dict=dict,
             single=(str, bytes, int, float, type(None))):
    # A view or an iterator would leave as "<map object>". The budget keeps large results quick.
    budget = [100_000]
    def convert(value, depth):
        if not isinstance(value, (list, dict)):
            try:
                items = iter(value)
            except TypeError:
                return value
            value = list(items)
        if depth == 8 or len(value) > budget[0]:
            return value
        budget[0] -= len(value)
        if isinstance(value, dict):
            return {k: v if isinstance(v, single) else convert(v, depth + 1)
                    for k, v in value.items()}
        return [v if isinstance(v, single) else convert(v, depth + 1) for v in value]
    return value if isinstance(value, single) else convert(value, 0)

def _request(*request, isinstance=isinstance, str=str):
    value = _host(*_as_data(request))
    return _loads(value) if isinstance(value, str) else value[0]

def call(name, arguments=None, pages=None):
    return _request("call", name, arguments, pages)

def rows(name, arguments=None, pages=None):
    return _request("rows", name, arguments, pages)

def call_each(name, list_of_arguments):
    return _request("call_each", name, [*list_of_arguments])

def read_answer(handle):
    return _request("read_answer", handle)
"""

_OPENING_FENCE = re.compile(r"\s*+(`{3,}+|~{3,}+)(?:[^\n`]*+\n|(?:python3?|py) )?")
_TOKEN = re.compile(
    r"""(?P<quote>'''|\"\"\")(?:\\.|(?!(?P=quote)).)*+(?P=quote)?"""
    r"""|'(?:\\.|[^'\n])*+'?|"(?:\\.|[^"\n])*+"?|\#[^\n]*|\\\r?\n"""
    r"|(?P<opens>[(\[{])|(?P<closes>[)\]}])|(?P<ends>(?:\n|;[ \t]*+)(?=[^\s#]))",
    re.S,
)


def remove_fence(code: str) -> str:
    """Gives the code inside a Markdown block, if it starts as one: fenced, or indented."""
    if not (opening := _OPENING_FENCE.match(code)):
        return textwrap.dedent(code) if code.lstrip("\r\n").startswith((" ", "\t")) else code
    rest, fence = code[opening.end() :], opening[1]
    inside = rest.rpartition(fence)[0].rstrip(fence[0]) if fence in rest else rest
    return textwrap.dedent(inside.replace("\r\n", "\n"))


def write_imports(code: str) -> str:
    """Imports the modules that the code seems to use, since models often leave that out."""
    used = set(re.findall(r"\b([a-z]\w{1,11})\.\w", code))
    return "".join(f"import {name}\n" for name in MODULES.split(", ") if name in used)


def split_last_statement(code: str) -> tuple[str, str]:
    """The code before its last statement that is not indented, and the rest.

    Not by `ast`: the host's Python may be older than the sandbox's, and its parser has no limits.
    """
    start = depth = 0
    for token in _TOKEN.finditer(code):
        depth += bool(token["opens"]) - bool(token["closes"])
        if token["ends"] and not depth:
            start = token.end()
    return code[:start], code[start:]
