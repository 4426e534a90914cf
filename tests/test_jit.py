import sys
from concurrent.futures import ThreadPoolExecutor

import numba

from pyscore import _jit


def test_kernels_made_by_many_threads_share_one_cache_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    before, interval = numba.config.CACHE_DIR, sys.getswitchinterval()
    sys.setswitchinterval(1e-6)
    try:
        with ThreadPoolExecutor(8) as pool:
            folders = set(pool.map(lambda _: _jit.kernel(_jit.scramble)._cache.cache_path, range(400)))
    finally:
        sys.setswitchinterval(interval)
    (folder,) = folders
    assert folder.startswith(_jit._cache_folder())
    assert (numba.config.CACHE_DIR, list(tmp_path.iterdir())) == (before, [])
