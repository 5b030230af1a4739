"""Seeded documents and paths, and a digest of what the paths find.

The digests in tests/data/test_paths.py were made by the evaluator that came before jsonpath-ng.
"""

import hashlib
import random

from http_tool_adapters import HttpToolError

_NAMES = ["a", "b", "c", "0", "1", "length", "*"]
_SCALARS = [0, 1, 1.0, -2, 2.5, 10**20, True, False, None, "", "a", "b", "1", "abc", float("nan")]
_LITERALS = ["0", "1", "1.0", "-2", "2e0", "true", "false", "null", "''", "'a'", '"1"', "${v}"]
_OPERATORS = ["=", "==", "==", "!=", "<", "<=", ">", ">="]
_STEPS = [".a", ".a", ".b", ".c", ".0", "[0]", "[-1]", "['1']", "['*']", ".length", "['length']"]


def random_value(chance, depth):
    kind = chance.random() if depth else 0
    if kind < 0.3 and depth < 3:
        return chance.choice(_SCALARS)
    if kind < 0.6:
        return [random_value(chance, depth - 1) for _ in range(chance.randrange(5))]
    return {
        name: random_value(chance, depth - 1) for name in chance.sample(_NAMES, chance.randrange(7))
    }


def _operand(chance):
    query = chance.choice("@@@@@$") + "".join(chance.choices(_STEPS, k=chance.choice([0, 1, 1, 2])))
    return f"length({query})" if chance.random() < 0.1 else query


def random_condition(chance, depth):
    kind = chance.random()
    if depth and kind < 0.3:
        terms = [random_condition(chance, depth - 1) for _ in range(chance.randint(1, 3))]
        return f"{chance.choice(['', '!'])}({chance.choice([' && ', '||']).join(terms)})"
    if kind < 0.45:
        return chance.choice(["", "!"]) + _operand(chance)
    if kind < 0.5:
        return f"{_operand(chance)} =~ '{chance.choice(['^a', '1', '.*'])}'"
    right = _operand(chance) if kind < 0.7 else chance.choice(_LITERALS)
    return f"{_operand(chance)} {chance.choice(_OPERATORS)} {right}"


def find_random(parse_path, seed):
    """A path with a filter, and what it finds in a document, or the class of its error."""
    chance = random.Random(seed)
    start = chance.choice(["", "", "", "..", "[*]", ".a", "[1:]", "['a',0]"])
    path = f"${start}[?{random_condition(chance, 2)}]"
    path += chance.choice(["", "", "", ".a", "[*]", "[?@]"])
    try:
        parsed = parse_path(path, trusted=chance.random() < 0.9)
        return path, parsed.find(
            random_value(chance, 3), {"v": random_value(chance, 1)}, lambda: None
        )
    except (HttpToolError, LookupError) as error:
        return path, type(error).__name__


def digest_found(parse_path, seeds):
    found = [find_random(parse_path, seed) for seed in seeds]
    return hashlib.sha256(repr(found).encode()).hexdigest()[:16]
