"""Every small, mechanical way to spoil a piece of source code."""

import ast
from copy import deepcopy

OPERATORS = {
    ast.Add: [ast.Sub, ast.Mult],
    ast.Sub: [ast.Add],
    ast.Mult: [ast.Add, ast.Div],
    ast.Div: [ast.Mult, ast.FloorDiv],
    ast.FloorDiv: [ast.Div],
    ast.Pow: [ast.Mult],
    ast.MatMult: [ast.Mult],
    ast.BitAnd: [ast.BitOr],
    ast.BitOr: [ast.BitAnd],
    ast.And: [ast.Or],
    ast.Or: [ast.And],
}
ORDERINGS = [ast.Lt, ast.LtE, ast.Gt, ast.GtE, ast.Eq, ast.NotEq]
NAMES = {
    "min": ["max"],
    "max": ["min", "sum"],
    "sum": ["max"],
    "any": ["all"],
    "all": ["any"],
    "sorted": ["list", "set"],
    "set": ["list"],
    "tuple": ["frozenset"],
    "mean": ["sum"],
    "std": ["var"],
    "argmin": ["argmax"],
    "argmax": ["argmin"],
}


def mutants(source):
    """Each distinct program that differs from `source` in one place."""
    tree = ast.parse(source)
    found = set()
    for parent in ast.walk(tree):
        for field, value in ast.iter_fields(parent):
            for place, node in enumerate(value if isinstance(value, list) else [value]):
                for spoiled in replacements(node):
                    many = isinstance(value, list)
                    setattr(
                        parent, field, [*value[:place], spoiled, *value[place + 1 :]] if many else spoiled
                    )
                    found.add(ast.unparse(ast.fix_missing_locations(tree)))
            setattr(parent, field, value)
    return sorted(found - {ast.unparse(tree)})


def replacements(node):
    """What may stand in the place of this node."""
    yield from (other() for other in OPERATORS.get(type(node), []))
    match node:
        case ast.cmpop() if type(node) in ORDERINGS:
            yield from (other() for other in ORDERINGS)
        case ast.In() | ast.NotIn():
            yield from (ast.In(), ast.NotIn())
        case ast.Constant(value=bool(value)):
            yield ast.Constant(not value)
        case ast.Constant(value=int() | float()):
            yield from off_by_one(node)
        case ast.Name(id=name, ctx=ast.Load()):
            yield from (ast.Name(other) for other in NAMES.get(name, []))
            yield from off_by_one(node)
        case ast.Attribute(attr=name):
            yield from (ast.Attribute(node.value, other) for other in NAMES.get(name, []))
        case ast.BinOp():
            yield from (node.left, node.right, ast.BinOp(node.right, node.op, node.left))
        case ast.BoolOp():
            yield from node.values
        case ast.UnaryOp():
            yield node.operand
        case ast.IfExp():
            yield from (node.body, node.orelse)
        case ast.Compare():
            yield from (ast.Constant(True), ast.Constant(False))
        case ast.Subscript(ctx=ast.Load()):
            yield node.value
        case ast.AugAssign():
            yield from (ast.Assign([node.target], node.value), ast.Pass())
        case ast.Assign() | ast.If() | ast.Expr(value=ast.Call()):
            yield ast.Pass()
        case ast.For() | ast.comprehension():
            for form in ("list({})[1:]", "list({})[:-1]", "list({})[::-1]", "dict.fromkeys({})"):
                yield changed(node, iter=wrapped(form, node.iter))
        case ast.Call():
            yield from call_replacements(node)


def call_replacements(call):
    yield from call.args[:1]
    yield changed(call, args=call.args[::-1])
    for field in ("args", "keywords"):
        items = getattr(call, field)
        yield from (changed(call, **{field: [i for i in items if i is not item]}) for item in items)
    if isinstance(call.func, ast.Name) and call.args:
        if call.func.id in ("sorted", "sum", "len"):
            yield changed(call, args=[wrapped("set({})", call.args[0]), *call.args[1:]])
        if call.func.id in ("sorted", "min", "max"):  # turns the tie rule round
            yield changed(call, args=[wrapped("list({})[::-1]", call.args[0]), *call.args[1:]])
        if call.func.id == "len":
            yield from off_by_one(call)


def off_by_one(node):
    return [ast.BinOp(node, sign, ast.Constant(1)) for sign in (ast.Add(), ast.Sub())]


def wrapped(form, node):
    return ast.parse(form.format(ast.unparse(node)), mode="eval").body


def changed(node, **fields):
    copy = deepcopy(node)
    vars(copy).update(fields)
    return copy
