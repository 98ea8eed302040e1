"""The private code: the repository's folders `sim`, `strategies` and `analysis`.

A wheel has them inside this package. In a checkout they lie at the top of the repository, and the
symbolic links here only show type checkers the way, since not every system checks out links.
"""

from pathlib import Path

_HERE = Path(__file__).resolve().parent
if (_HERE / "sim").is_symlink() or not (_HERE / "sim").is_dir():
    __path__ = [str(_HERE.parents[2])]
