"""An HDF5 file, read so that it can neither reach other files nor unpack without bound."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, BinaryIO

import h5py
import numpy as np

from rodent.tracks.raw import Array, Unreadable, check_unpacked

_MOST_OBJECTS = 100_000
_LEAST_CHUNK_BYTES = 2048  # HDF5 keeps a record of each chunk that it reads


class Hdf5:
    """Paths have no leading slash, and the root is ""."""

    def __init__(self, file: h5py.File, most_bytes: int) -> None:
        self._file, self._most_bytes, self._unpacked = file, most_bytes, 0
        self.paths: list[str] = []
        # Every link is seen before any is followed. An error cannot pass through the visit.
        if refusal := file.id.links.visit(self._note, info=True):
            raise Unreadable(refusal)
        self._known = set(self.paths)

    def _note(self, path: bytes, link: Any) -> str | None:
        self.paths.append(path.decode(errors="replace"))
        if link.type not in (h5py.h5l.TYPE_HARD, h5py.h5l.TYPE_SOFT):
            return "it links to another file, which is never opened. Save it with all its data"
        if len(self.paths) > _MOST_OBJECTS:
            return f"it holds over {_MOST_OBJECTS:,} objects. Save the positions on their own"
        return None

    def __contains__(self, path: str) -> bool:
        return path in self._known

    def children(self, path: str) -> list[str]:
        return [child for child in self.paths if child.rpartition("/")[0] == path]

    def raw_attribute(self, path: str, name: str) -> Any:
        node = self._file.get(path or "/")
        return None if node is None else node.attrs.get(name)

    def attribute(self, path: str, name: str, default: Any = None) -> Any:
        value = self.raw_attribute(path, name)
        if isinstance(value, bytes):
            return value.decode(errors="replace")
        return default if value is None else value

    def shape(self, path: str) -> tuple[int, ...]:
        return tuple(self._stored_here(path).shape)

    def is_text(self, path: str) -> bool:
        return h5py.check_string_dtype(self._file[path].dtype) is not None

    def array(self, path: str) -> Array:
        """Return a data set of numbers."""
        data = self._paid_for(path)
        if data.dtype.hasobject:
            raise Unreadable(f"'{path}' holds objects where numbers belong. Export it as CSV")
        return np.asarray(data[()])

    def texts(self, path: str) -> Array:
        """Return a data set of text as a flat array of `str`."""
        if not self.is_text(path):
            raise Unreadable(f"'{path}' holds no text where names belong. Export it as CSV")
        data = self._paid_for(path)
        if data.ndim != 1:
            return np.array([data.asstr("utf-8", "replace")[()]] if not data.ndim else [], object)
        # Each entry can point at the same long text, so only a few are read between checks.
        at_once = max(1, self._most_bytes // self._file.id.get_filesize())
        blocks = [np.empty(0, object)]
        for first in range(0, len(data), at_once):
            blocks.append(data.asstr("utf-8", "replace")[first : first + at_once])
            self._spend(sum(map(len, blocks[-1])))
        return np.concatenate(blocks)

    def _stored_here(self, path: str) -> h5py.Dataset:
        data = self._file[path]
        if data.is_virtual or data.external:
            raise Unreadable(
                f"'{path}' is stored in another file, which is never opened. Save it with all its "
                "data"
            )
        return data

    def _paid_for(self, path: str) -> h5py.Dataset:
        """Count what reading it unpacks, which is whole chunks, before any is read."""
        data = self._stored_here(path)
        storage = data.id.get_create_plist()
        for number in range(storage.get_nfilters()):
            if not h5py.h5z.filter_avail(storage.get_filter(number)[0]):
                raise Unreadable("its compression needs a plug-in. Save it with gzip, or as CSV")
        chunk = np.maximum(data.chunks or data.shape, 1, dtype=float)
        chunk_bytes = chunk.prod() * max(data.dtype.itemsize, 8)
        self._spend(np.ceil(data.shape / chunk).prod() * max(chunk_bytes, _LEAST_CHUNK_BYTES))
        return data

    def _spend(self, size: float) -> None:
        self._unpacked += int(size)
        check_unpacked(self._unpacked, self._most_bytes)


@contextmanager
def opened(file: BinaryIO, most_bytes: int) -> Iterator[Hdf5]:
    with h5py.File(file, "r") as content:
        yield Hdf5(content, most_bytes)
