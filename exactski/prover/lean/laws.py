"""The laws that a certificate may cite. Each is a list of literals that cannot all hold, with its proof in Lean."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from inspect import signature

from exactski.prover.lean.terms import ONE, TRUE, ZERO, Term, implication, numeral, term

type Literal = tuple[Term, bool]
CONDITIONS = ("p", "q")


@dataclass(frozen=True)
class Law:
    """Parameters called p and q are conditions. Lean's `grind` proves it from the library's theorems in `facts`."""

    literals: Callable[..., list[Literal]]
    facts: tuple[str, ...]

    @cached_property
    def parameters(self) -> list[str]:
        return list(signature(self.literals).parameters)


def impossible(literals: Callable[..., list[Literal]], *facts: str) -> Law:
    return Law(literals, facts)


def rule(chain: Callable[..., list[Term | Literal]], *facts: str) -> Law:
    """The last condition follows from the others."""

    def literals(*arguments: Term) -> list[Literal]:
        *premises, (conclusion, truth) = (
            each if isinstance(each, tuple) else (each, True) for each in chain(*arguments)
        )
        return [*premises, (conclusion, not truth)]

    literals.__signature__ = signature(chain)  # type: ignore[attr-defined]
    return Law(literals, facts)


def whole(x: Term) -> Term:
    return term("whole", x)


def floor(x: Term) -> Term:
    return term("floor", x)


def power(b: Term, x: Term) -> Term:
    return term("power", b, x)


def exp(x: Term) -> Term:
    return term("exp", x)


def cubic(x: Term) -> Term:
    return ONE + x + x * x / numeral(2) + x * x * x / numeral(6)


def _connective(op: str, left: bool, right: bool, result: bool) -> tuple[Law, Law, Law]:
    """Its left part alone settles it as `result` by being `left`, and likewise its right part. Or else both do."""
    return (
        impossible(lambda p, q: [(p, left), (term(op, p, q), not result)]),
        impossible(lambda p, q: [(q, right), (term(op, p, q), not result)]),
        impossible(lambda p, q: [(p, not left), (q, not right), (term(op, p, q), result)]),
    )


SETTLED_BY = {"and": (False, False, False), "or": (True, True, True), "imp": (False, True, True)}
CONNECTIVES = {op: _connective(op, *settling) for op, settling in SETTLED_BY.items()}
NOT = {
    True: impossible(lambda p: [(p, True), (term("not", p), True)]),
    False: impossible(lambda p: [(p, False), (term("not", p), False)]),
}
CONSTANTS = {"true": rule(lambda: [TRUE]), "false": rule(lambda: [(term("false"), False)])}

_MIN, _MAX = "show min a b = if a ≤ b then a else b from rfl", "show max a b = if b ≤ a then a else b from rfl"
_ABS = "show abs a = if 0 ≤ a then a else -a from rfl"
BRANCHES = {
    ("ite", True): rule(lambda p, a, b: [p, term("ite", p, a, b).equals(a)]),
    ("ite", False): rule(lambda p, a, b: [(p, False), term("ite", p, a, b).equals(b)]),
    ("min", True): rule(lambda a, b: [a <= b, term("min", a, b).equals(a)], _MIN),
    ("min", False): rule(lambda a, b: [(a <= b, False), term("min", a, b).equals(b)], _MIN),
    ("max", True): rule(lambda a, b: [b <= a, term("max", a, b).equals(a)], _MAX),
    ("max", False): rule(lambda a, b: [(b <= a, False), term("max", a, b).equals(b)], _MAX),
    ("abs", True): rule(lambda a: [ZERO <= a, term("abs", a).equals(a)], _ABS),
    ("abs", False): rule(lambda a: [(ZERO <= a, False), term("abs", a).equals(-a)], _ABS),
}

BOTH_WAYS = rule(lambda a, b: [a <= b, b <= a, a.equals(b)])
SHARPEN = rule(lambda a, b: [a <= b, (a.equals(b), False), a < b])
FACTOR_IS_NOT_ZERO = rule(lambda a, b: [((a * b).equals(ZERO), False), (a.equals(ZERO), False)])
ROUND = rule(lambda a: [whole(a), -ONE < a, ZERO <= a], "whole_one.neg.step (y := a)")
WHOLE_IF_EQUAL = rule(lambda a, b: [whole(a), a.equals(b), whole(b)])
WHOLE_IS_ITS_FLOOR = rule(
    lambda a: [whole(a), floor(a).equals(a)], "whole_floor a", "floor_range a", "(whole_floor a).step (y := a)"
)
WHOLE_NUMERALS = {
    0: rule(lambda: [whole(ZERO)], "whole_zero (R := R)"),
    1: rule(lambda: [whole(ONE)], "whole_one (R := R)"),
}
WHOLE = {
    "floor": rule(lambda a: [whole(floor(a))], "whole_floor a"),
    "ceil": rule(lambda a: [whole(term("ceil", a))], "show Whole (ceil a) from (whole_floor _).neg"),
    "neg": rule(lambda a: [whole(a), whole(-a)], "Whole.neg (x := a)"),
    "add": rule(lambda a, b: [whole(a), whole(b), whole(a + b)], "Whole.add (x := a) (y := b)"),
    "sub": rule(lambda a, b: [whole(a), whole(b), whole(a - b)], "Whole.sub (x := a) (y := b)"),
    "mul": rule(lambda a, b: [whole(a), whole(b), whole(a * b)], "Whole.mul (x := a) (y := b)"),
    "min": rule(lambda a, b: [whole(a), whole(b), whole(term("min", a, b))], _MIN),
    "max": rule(lambda a, b: [whole(a), whole(b), whole(term("max", a, b))], _MAX),
}
SYMMETRY = {
    True: rule(lambda a, b: [a.equals(b), b.equals(a)]),
    False: rule(lambda a, b: [(a.equals(b), False), (b.equals(a), False)]),
}

_CEIL = "floor_range (-a)", "show ceil a = -floor (-a) from rfl"
_LOG = "Exp.exp_log a", "exp_sides (log a)"
MEANINGS = {
    "floor": [rule(lambda a: [floor(a) <= a], "floor_range a"), rule(lambda a: [a < floor(a) + ONE], "floor_range a")],
    "ceil": [rule(lambda a: [a <= term("ceil", a)], *_CEIL), rule(lambda a: [term("ceil", a) - ONE < a], *_CEIL)],
    "sqrt": [
        rule(lambda a: [ZERO <= a, ZERO <= term("sqrt", a)], "Exp.sqrt_sq a"),
        rule(lambda a: [ZERO <= a, (term("sqrt", a) * term("sqrt", a)).equals(a)], "Exp.sqrt_sq a"),
    ],
    "exp": [
        rule(lambda a: [ZERO < exp(a)], "exp_pos a"),
        rule(lambda a: [ZERO < a, ONE < exp(a)], "exp_sides a"),
        rule(lambda a: [a < ZERO, exp(a) < ONE], "exp_sides a"),
    ],
    "log": [
        rule(lambda a: [ZERO < a, ZERO < term("log", a), ONE < a], *_LOG),
        rule(lambda a: [ZERO < a, term("log", a) < ZERO, a < ONE], *_LOG),
    ],
}

POWER_ZERO = rule(lambda b: [power(b, ZERO).equals(ONE)], "power_zero b")
POWER_ONE = rule(lambda b: [power(b, ONE).equals(b)], "power_one b")
POWER_STEP = {
    "add": rule(
        lambda b, x, y: [ONE < b, whole(x), whole(y), power(b, x + y).equals(power(b, x) * power(b, y))],
        "power_add b x y",
    ),
    "sub": rule(
        lambda b, x, y: [ONE < b, whole(x), whole(y), power(b, x - y).equals(power(b, x) / power(b, y))],
        "power_sub b x y",
    ),
}
POWER_IS_POSITIVE = rule(lambda b, x: [ONE < b, ZERO < power(b, x)], "power_pos b x")
SAME_POWER = rule(lambda b, x, c, y: [b.equals(c), x.equals(y), power(b, x).equals(power(c, y))])
INVERSE_POWER = rule(
    lambda b, x, c, y: [ONE < c, (b * c).equals(ONE), whole(y), x.equals(-y), power(b, x).equals(power(c, y))],
    "power_inverse b c x y",
)
POWER_OF_A_PRODUCT = rule(
    lambda a, x, b, c: [ZERO < b, ZERO < c, a.equals(b * c), power(a, x).equals(power(b, x) * power(c, x))],
    "mul_power b c x",
)
POWER_OF_ONE = rule(
    lambda b, x: [(ONE < b, False), (b < ONE, False), power(b, x).equals(ONE)],
    "one_power x",
    "show b = 1 ∨ b < 1 ∨ 1 < b by grind",
)
POWER_TO_ZERO = rule(lambda b, x: [x.equals(ZERO), power(b, x).equals(ONE)], "power_zero b")
POWER_OF_ZERO = rule(
    lambda b, x: [b.equals(ZERO), whole(x), ZERO <= x, (x.equals(ZERO), False), power(b, x).equals(ZERO)],
    "zero_power x",
)
AT_LEAST_ONE = rule(lambda b, x: [ONE < b, ZERO <= x, ONE <= power(b, x)], "one_le_power b x")
BERNOULLI = rule(lambda b, x: [ONE < b, whole(x), ONE + x * (b - ONE) <= power(b, x)], "bernoulli b x")


def theorem(statement: Callable[..., Term], *facts: str) -> Law:
    """A law that is one whole formula, to be taken apart where it is used."""

    def literals(*arguments: Term) -> list[Literal]:
        return [(statement(*arguments), False)]

    literals.__signature__ = signature(statement)  # type: ignore[attr-defined]
    return Law(literals, facts)


def _exactly(x: Term, u: Term) -> Term:
    return (exp(x) <= u) & (ZERO < u) & (u <= exp(x))


EXP_OF_ZERO = theorem(lambda: _exactly(ZERO, ONE), "exp_zero (R := R)")
EXP_ITSELF = theorem(lambda x: _exactly(x, exp(x)), "exp_pos x")
EXP_OF_LOG = theorem(lambda u: implication(ZERO < u, _exactly(term("log", u), u)), "Exp.exp_log u")
EXP_INVERSE = theorem(
    lambda x, u: (
        implication(
            exp(x) <= u,
            (ZERO < u) & (ZERO < ONE / u) & (ONE / u <= exp(-x)) & implication(exp(x) < u, ONE / u < exp(-x)),
        )
        & implication(
            ZERO < u, implication(u <= exp(x), exp(-x) <= ONE / u) & implication(u < exp(x), exp(-x) < ONE / u)
        )
    ),
    "exp_pos x",
    "above_inverse x u",
    "below_inverse x u",
)
EXP_PRODUCT = theorem(
    lambda x, u, y, v: (
        implication(exp(x) <= u, exp(y) <= v, exp(x + y) <= u * v)
        & implication(ZERO < u, u <= exp(x), ZERO < v, v <= exp(y), (ZERO < u * v) & (u * v <= exp(x + y)))
    ),
    "above_mul x y u v",
    "below_mul x y u v",
)
POWER_ABOVE = theorem(
    lambda b, x: implication(
        ONE < b,
        whole(x),
        ZERO <= x,
        (exp(x * (ONE - ONE / b)) <= power(b, x)) & implication(ZERO < x, exp(x * (ONE - ONE / b)) < power(b, x)),
    ),
    "power_above b x",
)
POWER_BELOW = theorem(
    lambda b, x: implication(
        ONE < b,
        whole(x),
        ZERO <= x,
        (power(b, x) <= exp(x * (b - ONE))) & implication(ZERO < x, power(b, x) < exp(x * (b - ONE))),
    ),
    "power_below b x",
)
POWER_OF_EXP = theorem(
    lambda b, x, y, u: implication(
        ONE < b,
        whole(x),
        ZERO <= x,
        u.equals(b),
        implication(exp(y) <= u, exp(x * y) <= power(b, x)) & implication(u <= exp(y), power(b, x) <= exp(x * y)),
    ),
    "power_exp b x y",
)
EXP_ROUNDED = theorem(
    lambda x, u, y, v: implication(
        x.equals(y),
        implication(u <= exp(x), v < u, (v <= exp(y)) & (v < exp(y)))
        & implication(exp(x) <= u, u < v, (exp(y) <= v) & (exp(y) < v)),
    )
)
CUBIC = theorem(lambda x, u: (cubic(x) <= exp(x)) & implication(exp(x) <= u, cubic(x) <= u), "exp_cubic x")
TANGENT = theorem(
    lambda x, u, y, v: implication(
        exp(x) <= u,
        ZERO < v,
        v <= exp(y),
        (v * (ONE + (x - y)) <= u)
        & implication((exp(x) < u) | (v < exp(y)) | term("not", (x - y).equals(ZERO)), v * (ONE + (x - y)) < u),
    ),
    "tangent x y u v",
)
