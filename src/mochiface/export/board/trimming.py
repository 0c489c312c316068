"""Takes out of linked modules what would only cost a board memory and time.

A named number or text is written where it is used, as MicroPython's `const()` would have it.
Definitions that nothing uses go, and so do annotations and `__slots__`, which it ignores.
"""

import ast
from collections.abc import Collection, Mapping

from mochiface.export.board.linking import defined_names, used_names

# A larger number is an object on a 32-bit board, and one shared copy is the cheapest.
_SMALL = range(-(2**30), 2**30)
_ARITHMETIC = (ast.Constant, ast.BinOp, ast.UnaryOp, ast.Tuple, ast.operator, ast.unaryop, ast.Load)


def trimmed(
    bodies: Mapping[str, list[ast.stmt]], public: Collection[str]
) -> dict[str, list[ast.stmt]]:
    """`public` names what is used from outside."""
    folder = _Folder()
    bodies = {
        module: [each for each in map(folder.visit, body) if not folder.takes(each)]
        for module, body in bodies.items()
    }
    # Definitions may use each other in any order, so this goes round until nothing is added.
    wanted, kept = set(public), set()
    while found := [
        statement
        for body in bodies.values()
        for statement in body
        if statement not in kept
        and (not (names := defined_names(statement)) or wanted.intersection(names))
    ]:
        kept.update(found)
        wanted |= used_names(found)
    return {module: [each for each in body if each in kept] for module, body in bodies.items()}


class _Folder(ast.NodeTransformer):
    def __init__(self) -> None:
        self._constants: dict[str, int | str] = {}

    def takes(self, statement: ast.stmt) -> bool:
        """Whether it only names constants, as in `A = 2 * B`, `A, B = 1, 2` or `= range(2)`."""
        if not isinstance(statement, ast.Assign) or len(statement.targets) > 1:
            return False
        target, value = statement.targets[0], statement.value
        names = [ast.unparse(name) for name in getattr(target, "elts", [target])]
        parts = [value]
        if isinstance(value, ast.Call) and ast.unparse(value.func) == "range":
            parts = value.args
        if not all(isinstance(node, _ARITHMETIC) for part in parts for node in ast.walk(part)):
            return False
        result = eval(ast.unparse(value), {})
        values = list(result) if isinstance(target, ast.Tuple) else [result]
        is_plain = all(type(v) is str or (type(v) is int and v in _SMALL) for v in values)
        if is_plain and all(
            name.isidentifier() and name.lstrip("_")[0].isupper() for name in names
        ):
            self._constants.update(zip(names, values, strict=True))
            return True
        return False

    def visit_Name(self, node: ast.Name) -> ast.expr:
        if node.id not in self._constants:
            return node
        # Parsed, so that a negative number gets its brackets where it needs them.
        return ast.parse(repr(self._constants[node.id]), mode="eval").body

    def visit_Assign(self, node: ast.Assign) -> ast.AST:
        is_slots = ast.unparse(node.targets[0]) == "__slots__"
        return ast.Pass() if is_slots else self.generic_visit(node)

    def visit_AnnAssign(self, node: ast.AnnAssign) -> ast.AST:
        if node.value is None:
            return ast.Pass()
        return self.generic_visit(ast.Assign([node.target], node.value, lineno=node.lineno))

    def visit_FunctionDef(self, node: ast.FunctionDef) -> ast.AST:
        for argument in node.args.args:
            argument.annotation = None
        node.returns = None
        return self.generic_visit(node)
