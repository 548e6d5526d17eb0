"""Recompiles a function, with the expressions that touch cells wrapped in calls to `Hooks`.

No statement is added or moved, so Python reports the same lines as in a plain call.
"""

import __future__

import ast
import linecache
import sys
from functools import partial
from types import CodeType, FunctionType
from typing import Any

from opslib.stepper.callables import GENERATOR_FLAGS, Call
from opslib.stepper.source import Source, dotted_name, source_of

HOOKS = "<the stepper's hooks>"  # a constant, since a variable would show in `locals()`


class Rewriter(ast.NodeTransformer):
    """Each method's docstring shows what it makes of the code."""

    def __init__(self) -> None:
        self.parents: dict[ast.AST, ast.AST] = {}

    def visit(self, node: ast.AST) -> Any:
        self.parents |= dict.fromkeys(ast.iter_child_nodes(node), node)
        return node if isinstance(node, ast.pattern) else super().visit(node)  # no calls allowed

    def visit_Subscript(self, node: ast.Subscript) -> ast.AST:
        """indexed(x, is_final)[key]. In x[i][j] and x[i].shape, x[i] is not final."""
        parent = self.parents[node]
        goes_on = isinstance(parent, ast.Subscript | ast.Attribute) and parent.value is node
        self.generic_visit(node)
        node.value = hook("indexed", node.value, not goes_on)
        return node

    def visit_For(self, node: ast.For | ast.comprehension) -> ast.AST:
        """for item in iterate(items)"""
        self.generic_visit(node)
        node.iter = hook("iterate", node.iter)
        return node

    def visit_Call(self, node: ast.Call) -> ast.AST:
        """callee(function)(x)"""
        self.generic_visit(node)
        node.func = hook("callee", node.func)
        return node

    def visit_Name(self, node: ast.Name | ast.Attribute) -> ast.AST:
        """named(self.weights, "self.weights", is_read)"""
        name = dotted_name(node)
        self.generic_visit(node)
        if isinstance(node.ctx, ast.Load):
            return hook("named", node, name, reads_whole_arrays(self.parents[node]))
        return node

    visit_comprehension = visit_For
    visit_Attribute = visit_Name


def reads_whole_arrays(node: ast.AST) -> bool:
    """Whether it is such as `x + 1`, `x > 0` or `a, b = x`, and not such as `not x` or `a = x`."""
    match node:
        case ast.UnaryOp(op=ast.Not()) | ast.Compare(ops=[ast.Is() | ast.IsNot()]):
            return False
        case ast.Assign(targets=[ast.Tuple()]):
            return True
    return isinstance(node, ast.BinOp | ast.UnaryOp | ast.Compare | ast.AugAssign)


def hook(name: str, value: ast.expr, *constants: str | bool) -> ast.expr:
    method = ast.Attribute(ast.Constant(HOOKS), name, ast.Load())
    return ast.copy_location(ast.Call(method, [value, *map(ast.Constant, constants)], []), value)


class Compiler:
    def __init__(self, hooks: object) -> None:
        self.hooks = hooks
        self.compiled: dict[CodeType, CodeType | None] = {}  # by the original
        self.made: dict[int, CodeType] = {}  # all the new code, by its id
        self.sources: dict[int, Source] = {}  # by the id of new code that gets steps

    def rewritten(self, call: Call) -> Call | None:
        """Return the same call of a copy of the function, or None if that has no source."""
        function, original = call.func, call.func.__code__
        if id(original) in self.made:  # it was defined inside a rewritten function
            return call
        if original not in self.compiled:
            self.compiled[original] = self.compile(function)
        code = self.compiled[original]
        if code is None:
            return None
        defaults, closure = function.__defaults__, function.__closure__
        copy = FunctionType(code, function.__globals__, None, defaults, closure)
        copy.__kwdefaults__ = function.__kwdefaults__
        return partial(copy, *call.args, **call.keywords)

    def compile(self, function: Any) -> CodeType | None:
        """Recompile it inside its enclosing class or function, so that its names resolve alike."""
        old = function.__code__
        path = old.co_filename
        if path == "<string>" and "IPython.extensions.autoreload" in sys.modules:
            path = function.__globals__.get("__file__", path)  # %autoreload has added it from there
        linecache.checkcache(path)
        file = linecache.getlines(path, function.__globals__)
        try:
            module = ast.parse("".join(file))
        except SyntaxError:  # the file has been edited since it was imported
            return None
        module.body = [node for node in module.body if old.co_name in dict(functions_in(node))]
        sources = {}
        for name, node in functions_in(module):
            first = min(each.lineno for each in [node, *getattr(node, "decorator_list", [])])
            sources[name, first] = source_of(node, file)
        module = ast.fix_missing_locations(Rewriter().visit(module))
        flags = old.co_flags & __future__.annotations.compiler_flag
        flags |= ast.PyCF_ALLOW_TOP_LEVEL_AWAIT  # as a cell may have
        self.insert_hooks(compile(module, path, "exec", flags, dont_inherit=True), sources)
        # Names decide, since %autoreload leaves wrong line numbers.
        matches = [
            code
            for code in self.made.values()
            if code.co_qualname in (old.co_qualname, function.__qualname__)
            and (code.co_filename, code.co_name) == (path, old.co_name)
            and code.co_freevars == old.co_freevars
        ]
        places = set(old.co_positions())  # these tell apart lambdas, and functions of one name
        return max(matches, key=lambda code: len(places & set(code.co_positions())), default=None)

    def insert_hooks(self, code: CodeType, sources: dict[tuple[str, int], Source]) -> CodeType:
        """Replace the constant HOOKS in this code and in all nested code."""
        constants = []
        for constant in code.co_consts:
            if isinstance(constant, CodeType):
                constant = self.insert_hooks(constant, sources)
            constants.append(self.hooks if constant == HOOKS else constant)
        code = code.replace(co_consts=tuple(constants))
        self.made[id(code)] = code
        source = sources.get((code.co_name, code.co_firstlineno))
        if source and not code.co_flags & GENERATOR_FLAGS:
            self.sources[id(code)] = source
        return code


def functions_in(tree: ast.AST) -> list[tuple[str, ast.FunctionDef | ast.Lambda]]:
    """Return each function at any depth, with the name that its code will have."""
    found = [node for node in ast.walk(tree) if isinstance(node, ast.FunctionDef | ast.Lambda)]
    return [(getattr(node, "name", "<lambda>"), node) for node in found]
