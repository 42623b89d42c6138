"""Passes the kernels that an installed wheel has compiled on to the checkout.

Usage, in the checkout: pass_on_kernels.py SITE_PACKAGES COMPILE_CACHE

Numba names a cache's subfolders after the path of the source, so the checkout would compile the
same kernels again. A kernel whose source differs is still missed: holdem_env/engine/jit.py names
the folders above these after the source's contents.
"""

import sys
from pathlib import Path

from numba.core.caching import UserProvidedCacheLocator

SOURCE_ROOTS = (".", "agents", "training")
subfolder_for = UserProvidedCacheLocator.get_suitable_cache_subpath

installed, cache = map(Path, sys.argv[1:])
for root in map(Path, SOURCE_ROOTS):
    for package in root.glob("holdem_*/**/__init__.py"):
        for compiled in list(
            cache.glob(f"*/{subfolder_for(installed / package.relative_to(root))}")
        ):
            if not (ours := compiled.with_name(subfolder_for(package))).exists():
                compiled.rename(ours)
