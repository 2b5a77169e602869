"""State a claim about the game, and have it proved for every T or refuted. See docs/prove.md.

The public names are listed in __init__.pyi. Each loads on first use, since most need sympy.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
