"""Models, vocabularies and indexes on disk: a folder of `.npy` arrays with a `manifest.json`. Nothing is pickled."""

import hashlib
import json
import shutil
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from medgist.shared.arrays import Array
from medgist.shared.errors import MedgistError

BUNDLED = Path(__file__).parent / "bundled"
MANIFEST = "manifest.json"


@dataclass(frozen=True)
class StoreFormat:
    kind: str
    version: int
    command: str  # the one that writes such a folder


@dataclass(frozen=True)
class Store:
    folder: Path
    format: StoreFormat
    manifest: dict[str, Any]

    @property
    def fingerprint(self) -> str:
        """Changes whenever the content does."""
        return self.manifest["fingerprint"]

    def array(self, name: str) -> Array:
        """Read-only and memory-mapped, so that forked workers share it."""
        try:
            return np.asarray(np.load(self.folder / f"{name}.npy", mmap_mode="r", allow_pickle=False))
        except (OSError, ValueError, EOFError) as error:
            raise self.damaged(f"{name}.npy") from error

    def damaged(self, file: str) -> MedgistError:
        remedy = f"copy the folder again, or write it with `{self.format.command}`"
        return MedgistError("bad-request", f"{self.folder / file} is missing or damaged; {remedy}")


def open_store(folder: Path, format: StoreFormat) -> Store:
    manifest = read_manifest(folder)
    if manifest.get("kind") != format.kind:
        found = f"the {manifest['kind']} format" if "kind" in manifest else f"no readable {MANIFEST}"
        remedy = f"name a folder written by `{format.command}`"
        raise MedgistError("bad-request", f"{folder} is no {format.kind} folder: it has {found}; {remedy}")
    if manifest["format"] > format.version:
        versions = f"has format {manifest['format']}, and this medgist reads up to {format.version}"
        raise MedgistError("bad-request", f"{folder} {versions}; upgrade medgist")
    return Store(folder, format, manifest)


def read_manifest(folder: Path) -> dict[str, Any]:
    """Empty if the folder is not one of medgist's."""
    try:
        manifest = json.loads((folder / MANIFEST).read_bytes())
    except (OSError, ValueError):
        return {}
    return manifest if isinstance(manifest, dict) and {"kind", "format", "fingerprint"} <= manifest.keys() else {}


def check_target(folder: Path, format: StoreFormat) -> None:
    """Refuse to replace anything but an empty folder or an earlier store of this kind. Call it before long work."""
    is_free = not folder.exists() or (folder.is_dir() and not any(folder.iterdir()))
    if not is_free and read_manifest(folder).get("kind") != format.kind:
        raise MedgistError("bad-request", f"{folder} exists and is no {format.kind} folder; name a new or empty one")


@contextmanager
def writing_store(folder: Path, format: StoreFormat, details: Mapping[str, Any]) -> Iterator[Path]:
    """Give a draft folder to fill, which replaces `folder` only once it is whole.

    `details` go into the manifest as they stand when the block ends: the training data and the command, at least.
    """
    check_target(folder, format)
    folder = folder.resolve()
    folder.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder.parent, prefix=f".{folder.name}-") as scratch:
        draft = Path(scratch, "new")
        draft.mkdir()
        yield draft
        fingerprint = _fingerprint(draft, details)
        manifest = {"kind": format.kind, "format": format.version, "fingerprint": fingerprint, **details}
        (draft / MANIFEST).write_text(json.dumps(manifest, indent=1) + "\n", encoding="utf-8")
        if folder.exists():
            # Moved aside, not overwritten: running workers still have the old files mapped.
            shutil.move(folder, Path(scratch, "old"))
        draft.rename(folder)


def write_store(folder: Path, format: StoreFormat, details: Mapping[str, Any], arrays: Mapping[str, Array]) -> None:
    with writing_store(folder, format, details) as draft:
        save_arrays(draft, arrays)


def save_arrays(folder: Path, arrays: Mapping[str, Array]) -> None:
    for name, array in arrays.items():
        np.save(folder / f"{name}.npy", array, allow_pickle=False)


def _fingerprint(folder: Path, details: Mapping[str, Any]) -> str:
    digest = hashlib.sha256(json.dumps(dict(details), sort_keys=True).encode())
    for path in sorted(path for path in folder.rglob("*") if path.is_file()):
        with path.open("rb") as file:
            digest.update(hashlib.file_digest(file, "sha256").digest())
    return digest.hexdigest()[:12]
