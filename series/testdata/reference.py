"""Writes reference.txt with python-flint (Arb): python reference.py > reference.txt

Lines are "g NAME Z ORDER VALUE", "sigma NAME Z W ZETA VALUE" and "radius NAME Z VALUE".
"""
from flint import acb, acb_poly, arb, arb_series, ctx, fmpq

ctx.prec = 12000
A = arb(fmpq(44715, 10**6))
C = (8 / arb.pi()).sqrt()


def logistic(x):
    return 1 / (1 + (-x).exp())


FUNCTIONS = {
    "tanh": lambda x: 2 * logistic(2 * x) - 1,
    "sigmoid": logistic,
    "softplus": lambda x: (1 + x.exp()).log(),
    "silu": lambda x: x * logistic(x),
    "atan": lambda x: x.atan(),
    "sin": lambda x: x.sin(),
    "erf": lambda x: x.erf(),
    "gelu": lambda x: x * (-x / arb(2).sqrt()).erfc() / 2,
    "gelu_tanh": lambda x: x * logistic(C * (x + A * x * x * x)),
}


def coefficients(name, z, order):
    ctx.cap = order + 1
    return FUNCTIONS[name](arb_series([arb(z), 1])).coeffs()


def text(x):
    assert x.rel_accuracy_bits() > 200
    return x.str(50, radius=False)


for name in FUNCTIONS:
    for z in ("0.75", "-2.125", "-30"):
        g = coefficients(name, z, 150)
        for l in (0, 1, 2, 7, 150):
            print("g", name, z, l, text(g[l]))
ctx.prec = 6000
for name, z, w, zeta in [
    ("tanh", "0", "0", "2.25"), ("tanh", "0.5", "-1.25", "-3"), ("tanh", "40", "40", "0.5"),
    ("sigmoid", "1", "-2", "10"), ("softplus", "1", "1", "9.5"), ("softplus", "-1", "3", "-12"),
    ("silu", "0.5", "-3", "12"), ("atan", "0.5", "-2", "2.25"), ("atan", "0.5", "0.5", "1.125"),
    ("sin", "1", "2", "-50"), ("erf", "1", "-3", "4"), ("gelu", "-30", "0.5", "1"),
    ("gelu_tanh", "0.5", "-1", "7"), ("gelu_tanh", "2", "2", "0.5"),
]:
    g, h = coefficients(name, z, 1700), coefficients(name, w, 1700)
    terms = [g[l] * h[l] * arb(zeta) ** l for l in range(1, min(len(g), len(h)))]
    total = sum(terms)
    assert all(abs(t) < abs(total) * arb("1e-60") for t in terms[-10:])
    print("sigma", name, z, w, zeta, text(total))
ctx.prec = 300
poles = [p for k in range(1500) for p in acb_poly([-acb(0, 2 * k + 1) * arb.pi(), C, 0, C * A]).roots(tol=1e-70)]
for z in ("0", "0.75", "-2.5", "5", "-30"):
    print("radius gelu_tanh", z, text(min((abs(p - arb(z)) for p in poles), key=lambda r: r.mid())))
