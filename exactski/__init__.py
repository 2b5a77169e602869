"""Exact ski rental: certify results, print their formulas, and audit other people's code.

The public names are listed in __init__.pyi. Each loads on first use, so `import exactski` loads no sympy or numpy.
"""

import lazy_loader

__version__ = "0.3.0"
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
