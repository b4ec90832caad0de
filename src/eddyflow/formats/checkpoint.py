"""Reading checkpoints: V2 bundles (an index and data shards) and V1 tables, whole or sharded."""

from __future__ import annotations

import math
import re
import struct
from abc import abstractmethod
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path, PureWindowsPath
from typing import Any

import numpy as np
from google.protobuf.message import DecodeError

from eddyflow import dtypes, errors
from eddyflow.dtypes import DType
from eddyflow.formats import files, schema, slices, table, tensors, varints
from eddyflow.formats.checkpoint_writer import STATE_FILE, record_latest, shard_path, write_checkpoint
from eddyflow.formats.files import PathLike
from eddyflow.formats.slices import Box, Extents

__all__ = ["Checkpoint", "Entry", "latest_checkpoint", "read_checkpoint", "record_latest", "write_checkpoint"]

_FILE_ENDING = re.compile(r"(\.index|\.meta|(\.data)?-[\d?]{5}-of-[\d?]{5})$")
_V1_SHARD = re.compile(r"(.*)-\d{5}-of-(\d{5})")


@dataclass(frozen=True, slots=True)
class Entry:
    """The type and the whole shape of a saved tensor."""

    dtype: DType
    shape: tuple[int, ...]


@contextmanager
def _reading(path: Path) -> Iterator[None]:
    """Blame a file for whatever is wrong with what is read from it."""
    try:
        with files.reporting("read", path):
            yield
    except (errors.DataLossError, errors.InvalidArgumentError, DecodeError, UnicodeDecodeError) as error:
        raise errors.DataLossError(f"cannot read the checkpoint file '{path}': {error}") from None


class Checkpoint(Mapping[str, np.ndarray]):
    """Saved tensors by name. Each look-up reads and verifies a new, writable array; `entries` reads nothing."""

    def __init__(self, prefix: Path) -> None:
        self.prefix = prefix
        self.entries: dict[str, Entry] = {}
        self._parts: dict[str, list[Extents]] = {}

    @abstractmethod
    def _read(self, name: str, part: Extents | None, shape: tuple[int, ...]) -> np.ndarray:
        """One stored part of a tensor, or all of one that is not stored in parts."""

    def __getitem__(self, name: str) -> np.ndarray:
        if name not in self.entries:
            raise KeyError(name)
        return self.slice(name, "")

    def __contains__(self, name: object) -> bool:
        return name in self.entries

    def __iter__(self) -> Iterator[str]:
        return iter(self.entries)

    def __len__(self) -> int:
        return len(self.entries)

    def __repr__(self) -> str:
        return f"<Checkpoint '{self.prefix}' of {len(self)} tensors>"

    def specs(self, name: str) -> list[str]:
        """The `shape_and_slice` spec of each stored part of a tensor; one empty spec if it is stored whole."""
        sizes = " ".join(map(str, self.entries[name].shape))
        spans = [["-" if size < 0 else f"{start},{size}" for start, size in part] for part in self._parts.get(name, ())]
        return [f"{sizes} {':'.join(each)}" for each in spans if each] or [""]

    def slice(self, name: str, spec: str) -> np.ndarray:
        """The part of a tensor that a `shape_and_slice` spec gives, or all of it for an empty spec."""
        if name not in self.entries:
            raise errors.NotFoundError(f"the checkpoint '{self.prefix}' has no {name!r}{errors.suggest(name, self)}")
        shape = self.entries[name].shape
        whole = tuple(map(range, shape))
        stated, wanted = slices.parse_spec(spec) if spec else (shape, whole)
        if stated != shape:
            raise errors.InvalidArgumentError(
                f"expected {name!r} to have the shape {list(stated)}, but '{self.prefix}' has it as {list(shape)}"
            )
        if name in self._parts:
            return self._join(name, wanted)
        array = self._read(name, None, shape)
        return array if wanted == whole else array[slices.within(wanted, whole)].copy()

    def _join(self, name: str, wanted: Box) -> np.ndarray:
        entry, shape = self.entries[name], tuple(map(len, wanted))
        pieces, filled = [], 0
        for part in self._parts[name]:
            box = slices.to_box(part, entry.shape)
            if box is None:
                raise errors.DataLossError(f"in the checkpoint '{self.prefix}', a part of {name!r} lies outside it")
            if box == wanted:
                return self._read(name, part, shape)
            if all(shared := slices.overlap(box, wanted)):
                pieces.append((shared, self._read(name, part, tuple(map(len, box)))[slices.within(shared, box)]))
                if (filled := filled + pieces[-1][1].size) > math.prod(shape):
                    break
        # The parts are read first, so that no more is allocated than the files really hold.
        if filled == math.prod(shape):
            array, covered = tensors.allocate(shape, entry.dtype), np.zeros(shape, bool)
            for box, piece in pieces:
                array[slices.within(box, wanted)] = piece
                covered[slices.within(box, wanted)] = True
            if covered.all():
                return array
        raise errors.DataLossError(f"in the checkpoint '{self.prefix}', the parts of {name!r} do not make up the whole")


class _Bundle(Checkpoint):
    """V2: `prefix.index` says where each tensor's bytes lie in `prefix.data-N-of-M`."""

    def __init__(self, prefix: Path) -> None:
        super().__init__(prefix)
        self._index = Path(f"{prefix}.index")
        with _reading(self._index):
            rows = dict(table.read_table(self._index.read_bytes()))
            if b"" not in rows:
                raise errors.DataLossError("it has no header")
            header = schema.BundleHeaderProto.FromString(rows.pop(b""))
            self._records = {key: schema.BundleEntryProto.FromString(value) for key, value in rows.items()}
            for key, record in self._records.items():
                if not key.startswith(b"\0"):
                    name = key.decode("utf-8", "surrogateescape")
                    self.entries[name] = Entry(tensors.to_dtype(record.dtype), tensors.known_shape(record.shape))
                    if record.slices:
                        self._parts[name] = [slices.read_extents(part) for part in record.slices]
        self._shards, self._big_endian = header.num_shards, header.endianness == header.BIG

    def _read(self, name: str, part: Extents | None, shape: tuple[int, ...]) -> np.ndarray:
        dtype = self.entries[name].dtype
        if dtype in (dtypes.resource, dtypes.variant):
            raise errors.UnimplementedError(
                f"{name!r} in '{self.prefix}' is a {dtype}, which cannot be read as an array"
            )
        record = self._records.get(tensors.to_bytes(name) if part is None else slices.part_key(name, part))
        with _reading(self._index):
            if record is None or min(record.offset, record.size, record.shard_id, self._shards) < 0:
                raise errors.DataLossError(f"it does not say where {name!r} is")
            count = math.prod(shape)
            if record.size < count if dtype is dtypes.string else record.size != count * dtype.size:
                raise errors.DataLossError(f"{name!r} is {dtype} of shape {list(shape)}, but has {record.size} bytes")
        path = shard_path(self.prefix, record.shard_id, self._shards)
        if not path.is_file():
            raise errors.NotFoundError(f"the checkpoint's shard '{path}', which holds {name!r}, is missing")
        with _reading(path), open(path, "rb") as file:
            try:
                return self._read_record(file, record, dtype, shape)
            except errors.DataLossError as error:
                file.seek(0)
                foreign = files.foreign_kind(file.read(64))
                raise errors.DataLossError(f"it is {foreign}" if foreign else f"{error}, in {name!r}") from None

    def _read_record(self, file: Any, record: Any, dtype: DType, shape: tuple[int, ...]) -> np.ndarray:
        size, end = file.seek(0, 2), record.offset + record.size
        if size < end:
            raise errors.DataLossError(f"it is cut short: it has {size:,} bytes and needs {end:,}")
        file.seek(record.offset)
        if dtype is dtypes.string:
            data = file.read(record.size)
            lengths, start = varints.read_many(data, 0, math.prod(shape))
            array = tensors.split_strings(data, start + 4, lengths).reshape(shape)  # after the lengths' own checksum
            found = table.checksum(struct.pack(f"<{len(lengths)}I", *lengths), data[start:])
        else:
            array = tensors.allocate(shape, dtype)
            raw = array.reshape(-1).view(np.uint8)
            file.readinto(raw)
            found = table.checksum(raw)
            if dtype.is_bool:
                np.minimum(raw, 1, out=raw)  # compiled code counts on 0 or 1
            if self._big_endian:
                array.byteswap(inplace=True)
        if found != record.crc32c:
            raise errors.DataLossError("it is damaged, or belongs to another index: a checksum fails")
        return array


class _Tables(Checkpoint):
    """V1: each file is a table whose values are the tensors' parts, as messages."""

    def __init__(self, prefix: Path, paths: list[Path]) -> None:
        super().__init__(prefix)
        self._rows: dict[bytes, tuple[Path, bytes]] = {}
        for path in paths:
            with _reading(path):
                rows = dict(table.read_table(path.read_bytes()))
                header = schema.SavedTensorSlices.FromString(rows.pop(b"", b""))
                if not header.HasField("meta"):
                    raise errors.DataLossError("it has no list of tensors")
                self._rows.update((key, (path, value)) for key, value in rows.items())
                for saved in header.meta.tensor:
                    entry = Entry(tensors.to_dtype(saved.type), tensors.known_shape(saved.shape))
                    if self.entries.setdefault(saved.name, entry) != entry:
                        raise errors.DataLossError(f"another shard gives {saved.name!r} another type or shape")
                    self._parts.setdefault(saved.name, []).extend(map(slices.read_extents, saved.slice))

    def _read(self, name: str, part: Extents | None, shape: tuple[int, ...]) -> np.ndarray:
        key = slices.part_key(name, part or ())
        if key not in self._rows:
            raise errors.DataLossError(f"the checkpoint '{self.prefix}' lists {name!r} but lacks its values")
        path, row = self._rows[key]
        with _reading(path):
            values = tensors.listed_values(schema.SavedTensorSlices.FromString(row).data.data, self.entries[name].dtype)
            if values.size != math.prod(shape):
                raise errors.DataLossError(f"{name!r} has the shape {list(shape)}, but {values.size} values")
        return np.require(values, requirements="W").reshape(shape)


def read_checkpoint(prefix: PathLike) -> Checkpoint:
    """Open a checkpoint, given its prefix, one of its files, its folder or a SavedModel's folder."""
    path = Path(prefix).absolute()
    with files.reporting("read", prefix):
        found = latest_checkpoint(path) if path.is_dir() and not _is_bundle(path) else _prefix_of(path)
        if found is None:
            folder = path if path.is_dir() else path.parent
            near = ", ".join(each.name for each in _prefixes_in(folder)[:10])
            hint = f"; give one of the prefixes in '{folder}': {near}" if near else ""
            if any(each.name.startswith(f"{path.name}.data-") for each in _files_in(path.parent)):
                hint = f": its index, '{path.name}.index', is missing"
            raise errors.NotFoundError(f"there is no checkpoint at '{prefix}'{hint}")
        return _Bundle(found) if _is_bundle(found) else _Tables(found, _v1_files(found))


def latest_checkpoint(folder: Path) -> Path | None:
    """The prefix that a folder's `checkpoint` file names, or else that of the only checkpoint there."""
    from eddyflow.formats.graph_file import parse_text

    state = folder / STATE_FILE
    if state.is_file():
        data = state.read_bytes()
        if data.endswith(table.MAGIC):
            return state
        named = parse_text(data, schema.CheckpointState(), state).model_checkpoint_path
        # The path is often that of the machine which trained the model, so its last part is tried first.
        for candidate in (folder / PureWindowsPath(named).name, folder / named) if named else ():
            if found := _prefix_of(candidate):
                return found
    prefixes = _prefixes_in(folder) or _prefixes_in(folder / "variables")
    return prefixes[0] if len(prefixes) == 1 else None


def checkpoint_for(graph_path: Path, whole_folder: bool) -> Path | None:
    """The checkpoint that goes with a graph file. Where the user gave the whole folder, that is its latest.

    Otherwise a .meta file goes with the checkpoint of its name or, if it was written once for all steps, the latest.
    """
    stem, is_meta = graph_path.with_suffix(""), graph_path.suffix == ".meta"
    own = _prefix_of(stem) if is_meta else None
    latest = latest_checkpoint(graph_path.parent) if whole_folder or (is_meta and not own) else None
    found = latest if latest and (whole_folder or latest.name.startswith(f"{stem.name}-")) else own
    for path in files_of(found) if found else ():
        if not files.lies_in(files.resolve(path), files.folders_of(graph_path)):
            raise errors.PermissionDeniedError(
                f"the checkpoint of '{graph_path}' lies outside its folder, in '{files.resolve(path).parent}'; "
                f"to restore it, pass checkpoint={str(found)!r} to load, or --checkpoint to the command"
            )
    return found


def files_of(prefix: Path) -> list[Path]:
    """The files that belong to a checkpoint of either version."""
    own = re.compile(re.escape(prefix.name) + r"(\.index|(\.data)?-\d{5,}-of-\d{5,})?")
    with files.reporting("read", prefix):
        return [path for path in _files_in(prefix.parent) if own.fullmatch(path.name)]


def _is_bundle(prefix: Path) -> bool:
    return Path(f"{prefix}.index").is_file()


def _files_in(folder: Path) -> list[Path]:
    return sorted(path for path in folder.iterdir() if path.is_file()) if folder.is_dir() else []


def _shard_counts(prefix: Path) -> set[int]:
    matches = (_V1_SHARD.fullmatch(path.name) for path in _files_in(prefix.parent))
    return {int(match[2]) for match in matches if match and match[1] == prefix.name}


def _prefix_of(path: Path) -> Path | None:
    for prefix in (Path(_FILE_ENDING.sub("", str(path))), path):
        if _is_bundle(prefix) or prefix.is_file() or _shard_counts(prefix):
            return prefix
    return None


def _v1_files(prefix: Path) -> list[Path]:
    if prefix.is_file():
        return [prefix]
    count, *others = _shard_counts(prefix)
    if others or not count:
        raise errors.DataLossError(f"the shards of the checkpoint '{prefix}' disagree on how many they are")
    paths = [Path(f"{prefix}-{index:05d}-of-{count:05d}") for index in range(count)]
    for path in paths:
        if not path.is_file():
            raise errors.NotFoundError(f"the checkpoint's shard '{path}' is missing")
    return paths


def _prefixes_in(folder: Path) -> list[Path]:
    def is_table(path: Path) -> bool:
        with open(path, "rb") as file:
            file.seek(max(file.seek(0, 2) - len(table.MAGIC), 0))
            return file.read() == table.MAGIC

    paths = [path for path in _files_in(folder) if not path.name.startswith(".")]
    found = [path for path in paths if path.suffix == ".index"] or [path for path in paths if is_table(path)]
    return sorted({Path(_FILE_ENDING.sub("", str(path))) for path in found})
