"""The folder of compiled code. It may be missing, read-only or shared by several processes."""

import hashlib
import os
import secrets
from contextlib import suppress
from pathlib import Path

import platformdirs

_DIGEST_BYTES = 32


def cache_folder() -> Path:
    chosen = os.environ.get("MEEPLESIM_CACHE")
    return Path(chosen) if chosen else platformdirs.user_cache_path("meeplesim", appauthor=False)


def _seal(key: str, contents: bytes) -> bytes:
    return hashlib.sha256(key.encode() + contents).digest()


def read(key: str) -> bytes | None:
    """What was stored under the key, if it is there, whole, and was stored under no other."""
    try:
        stored = (cache_folder() / key).read_bytes()
    except OSError:
        return None
    digest, contents = stored[:_DIGEST_BYTES], stored[_DIGEST_BYTES:]
    return contents if _seal(key, contents) == digest else None


def write(key: str, contents: bytes) -> bool:
    """Store the contents all at once, so that no reader sees half. Says whether it worked."""
    draft = cache_folder() / f"{key}.{secrets.token_hex(4)}.part"
    try:
        draft.parent.mkdir(parents=True, exist_ok=True)
        draft.write_bytes(_seal(key, contents) + contents)
        draft.replace(cache_folder() / key)
    except OSError:
        with suppress(OSError):
            draft.unlink()
        return False
    return True
