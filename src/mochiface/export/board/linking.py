"""Joins many modules into a few, since each costs a board its own dictionary, names and imports.

Statements keep their order and their meaning. A top-level name that could be mistaken for another
gets its module's name added, and what only a type checker reads is left out.
"""

import ast
import builtins
from collections.abc import Callable, Iterable, Mapping
from importlib.util import resolve_name

_FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda)
_BUSY_BUILTINS = ("abs", "any", "hash", "isinstance", "len", "list", "max", "min", "round")


def link(sources: Mapping[str, str], entries: Iterable[str]) -> dict[str, list[ast.stmt]]:
    """The statements of the entry modules and of all that they import from `sources`, by module.

    They come in the order of running, share one namespace, and no longer import each other.
    """
    linker = _Linker({name: ast.parse(text, name) for name, text in sources.items()})
    for entry in entries:
        scope = linker.add(entry)
        # An entry's own names are used from outside, so they must be there whatever they became.
        own = {name for statement in linker.bodies[entry] for name in defined_names(statement)}
        for name, linked in scope.items():
            if linked in own and linked != name and name[0] != "_":
                linker.bodies[entry] += ast.parse(f"{name} = {linked}").body
    return linker.bodies


def joined(bodies: Mapping[str, list[ast.stmt]], part_of: Callable[[str], str]) -> dict[str, str]:
    """The source of each part. Parts are modules of one package, and import what they need."""
    parts: dict[str, list[ast.stmt]] = {}
    for module, body in bodies.items():
        parts.setdefault(part_of(module), []).extend(body)
    homes = {name: part for part in parts for each in parts[part] for name in defined_names(each)}
    sources = {}
    for part, body in parts.items():
        nodes = [node for statement in body for node in ast.walk(statement)]
        # What a function imports for itself is loaded only when that runs.
        later = {a.name for node in nodes if isinstance(node, ast.ImportFrom) for a in node.names}
        used = sorted(used_names(body) - later)
        lines = [f"from .{homes[n]} import {n}" for n in used if homes.get(n, part) != part]
        # A built-in function is looked for in the module first, and a search that fails is slow.
        lines += [f"{name} = {name}" for name in used if name in _BUSY_BUILTINS]
        sources[part] = "\n".join([*lines, *map(ast.unparse, body)])
    return sources


def used_names(statements: Iterable[ast.stmt]) -> set[str]:
    """Names that are not some function's own."""
    names: set[str] = set()
    for statement in statements:
        nodes = list(ast.walk(statement))
        local = [_bound_names(node) for node in nodes if isinstance(node, _FUNCTIONS)]
        names |= {node.id for node in nodes if isinstance(node, ast.Name)}.difference(*local)
    return names


def defined_names(statement: ast.stmt) -> list[str]:
    if isinstance(statement, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef):
        return [statement.name]
    if isinstance(statement, ast.Assign):
        return [name for target in statement.targets for name in _bound_names(target)]
    return list(_bound_names(statement.target)) if isinstance(statement, ast.AnnAssign) else []


def _bound_names(tree: ast.AST) -> set[str]:
    names = set()
    for node in ast.walk(tree):
        if isinstance(node, ast.arg):
            names.add(node.arg)
        elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            names.add(node.id)
        elif isinstance(node, ast.ExceptHandler) and node.name:
            names.add(node.name)
    return names


class _Linker:
    def __init__(self, trees: dict[str, ast.Module]) -> None:
        self.bodies: dict[str, list[ast.stmt]] = {}
        self._trees = trees
        self._scopes: dict[str, dict[str, str]] = {}
        self._taken = set(dir(builtins))
        for tree in trees.values():
            tree.body = [statement for statement in tree.body if _runs(statement)]
            for node in ast.walk(tree):
                if isinstance(node, _FUNCTIONS):
                    self._taken |= _bound_names(node)
                elif isinstance(node, ast.Import):
                    self._taken |= {alias.asname or alias.name for alias in node.names}

    def add(self, module: str) -> dict[str, str]:
        """Returns what each of the module's names has become. `a.b` is `b` of a module `a`."""
        if module in self._scopes:
            return self._scopes[module]
        scope = self._scopes[module] = {}
        kept = []
        for statement in self._trees[module].body:
            if isinstance(statement, ast.ImportFrom) and self._import(statement, module, scope):
                continue
            kept.append(statement)
            for name in defined_names(statement):
                if name not in scope:
                    scope[name] = self._free_name(name, module)
        for statement in kept:
            if isinstance(statement, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef):
                statement.name = scope[statement.name]
        self.bodies[module] = [_Renamer(scope).visit(statement) for statement in kept]
        return scope

    def _import(self, statement: ast.ImportFrom, module: str, scope: dict[str, str]) -> bool:
        """Whether the import is of something that is linked in."""
        relative = "." * statement.level + (statement.module or "")
        origin = resolve_name(relative, module.rpartition(".")[0])
        if origin not in self._trees and f"{origin}.__init__" not in self._trees:
            self._taken |= {alias.asname or alias.name for alias in statement.names}
            return False
        for alias in statement.names:
            name = alias.asname or alias.name
            if (inner := f"{origin}.{alias.name}") in self._trees:
                scope |= {f"{name}.{old}": new for old, new in self.add(inner).items()}
            else:
                scope[name] = self.add(origin)[alias.name]
        return True

    def _free_name(self, name: str, module: str) -> str:
        while name in self._taken:
            name += "_" + module.rpartition(".")[2]
        self._taken.add(name)
        return name


def _runs(statement: ast.stmt) -> bool:
    if isinstance(statement, ast.ImportFrom):
        return [alias.name for alias in statement.names] not in (["annotations"], ["TYPE_CHECKING"])
    return not (isinstance(statement, ast.If) and ast.unparse(statement.test) == "TYPE_CHECKING")


class _Renamer(ast.NodeTransformer):
    def __init__(self, scope: Mapping[str, str]) -> None:
        self._scope = scope
        self._hidden: set[str] = set()
        self._fields: list[ast.expr | None] = []

    def visit(self, node: ast.AST) -> ast.stmt:
        outer = self._hidden
        if isinstance(node, _FUNCTIONS):
            self._hidden = outer | _bound_names(node)
        elif isinstance(node, ast.ClassDef):
            # A field may share its name with a function that the methods call.
            for field in node.body:
                self._fields += getattr(field, "targets", [getattr(field, "target", None)])
        result: ast.stmt = super().visit(node)
        self._hidden = outer
        return result

    def visit_Name(self, node: ast.Name) -> ast.Name:
        if node.id not in self._hidden and node not in self._fields:
            node.id = self._scope.get(node.id, node.id)
        return node

    def visit_Attribute(self, node: ast.Attribute) -> ast.AST:
        if isinstance(node.value, ast.Name) and node.value.id not in self._hidden:
            linked = self._scope.get(f"{node.value.id}.{node.attr}")
            if linked:
                return ast.Name(linked, node.ctx)
        return self.generic_visit(node)
