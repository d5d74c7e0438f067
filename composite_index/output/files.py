"""Replaces a set of files safely: all are written beside their targets before any is renamed into place."""

import errno
import os
import stat
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from typing import BinaryIO, NamedTuple

from composite_index.errors import DataError, UsageError
from composite_index.output.renaming import remove, undisturbed

Writer = Callable[[BinaryIO], object]  # writes one output's bytes to an open stream

_STDIN, _STDOUT = 0, 1  # file descriptors
_DRAFT_NAME_CHARACTERS = 40  # of the target's name; at four bytes each, a draft's name still fits in 255
_DRAFT_RANDOM_BYTES = 6  # so that runs at the same time can't choose one name
_OWNER_ONLY = 0o600
_AS_UMASK_ALLOWS = 0o666
_UNCHANGED = -1  # for chown
_ACCESS_LISTS = ("system.posix_acl_access", "system.nfs4_acl")  # the extended attributes in which Linux keeps them


class _Draft(NamedTuple):
    """A finished file that waits to be renamed."""

    name: str  # of the output, as the user gave it
    path: str
    target: str  # with links followed, so that a link stays a link


def _same_file(path: str, other: str | int) -> bool:
    """Whether `other`, a path or a file descriptor, is this file. Paths that don't exist yet are compared as paths."""
    with suppress(OSError, ValueError):
        return os.path.samestat(os.stat(path), os.stat(other))
    return isinstance(other, str) and os.path.realpath(path) == os.path.realpath(other)


def is_stdout(path: str) -> bool:
    """Whether the path names standard output, or the file that it is redirected to."""
    if path in ("-", "/dev/stdout", "/dev/fd/1"):
        return True
    if path in (os.devnull, "/dev/stderr"):  # these keep their meaning, even if standard output goes there too
        return False
    return _same_file(path, _STDOUT)


def is_stream(path: str) -> bool:
    """A pipe or a device, which is written to and never replaced."""
    if is_stdout(path) or path.startswith(("/dev/stderr", "/dev/fd/")):
        return True
    return os.path.exists(path) and not os.path.isfile(path) and not os.path.isdir(path)


def _unwritable(path: str, reason: object) -> DataError:
    return DataError(
        f"Can't write {path}: {reason}. Check that its folder exists and has room, that you may write there, "
        "and that no other program holds the file."
    )


@contextmanager
def _writing(path: str) -> Iterator[None]:
    """Turns the system's errors into one that names `path`. A closed pipe is left for the caller."""
    try:
        yield
    except BrokenPipeError:
        raise
    except OSError as error:
        raise _unwritable(path, error.strerror or error) from None


def _is_input(path: str, inputs: Sequence[str]) -> bool:
    if not os.path.isfile(path):
        return False
    return any(_same_file(path, _STDIN if source == "-" else source) for source in inputs)


def _check_writable(path: str) -> None:
    if os.path.isdir(path) or path.endswith(("/", os.sep)):
        raise _unwritable(path, os.strerror(errno.EISDIR))
    if not os.path.isdir(os.path.dirname(os.path.realpath(path))):
        raise _unwritable(path, os.strerror(errno.ENOENT))
    if os.path.exists(path) and not os.access(path, os.W_OK):
        raise _unwritable(path, os.strerror(errno.EACCES))


def check_targets(targets: Sequence[str], inputs: Sequence[str]) -> None:
    """Refuses, before any work is done, a target that is an input, is named twice or can't be written."""
    for path in targets:
        if _is_input(path, inputs):
            raise UsageError(f"{path} is an input of this run, so it can't be an output too. Choose another name.")
    files = [path for path in targets if not is_stream(path)]
    for position, path in enumerate(files):
        if any(_same_file(path, earlier) for earlier in files[:position]):
            raise UsageError(f"{path} is named for two outputs. Give each its own file.")
    if sum(map(is_stdout, targets)) > 1:
        raise UsageError("Two outputs would go to standard output. Send the result to a file with -o.")
    for path in files:
        _check_writable(path)


def _remove_if_empty(folder: str) -> None:
    with suppress(OSError):
        os.rmdir(folder)


def _make_folder(folder: str, cleanup: ExitStack) -> None:
    """Makes the folder if it is missing. `cleanup` removes it again if nothing ends up there."""
    if not os.path.isdir(folder):
        with _writing(folder):
            os.makedirs(folder)
        cleanup.callback(_remove_if_empty, folder)


def _copy_access_list(target: str, path: str) -> None:
    """Gives a draft the target's access control list, or none: a new file starts with its folder's default list."""
    if not hasattr(os, "getxattr"):
        return
    for attribute in _ACCESS_LISTS:
        access_list = _attribute_of(target, attribute)
        if access_list is not None:
            os.setxattr(path, attribute, access_list)
        elif _attribute_of(path, attribute) is not None:
            os.removexattr(path, attribute)


def _attribute_of(path: str, attribute: str) -> bytes | None:
    """An extended attribute, or None if the file or its file system has none of that name."""
    try:
        return os.getxattr(path, attribute)
    except OSError as error:
        if error.errno in (errno.ENODATA, errno.ENOTSUP):
            return None
        raise


def _copy_permissions(target: str, old_file: os.stat_result, path: str) -> None:
    if hasattr(os, "chown"):
        # Group and owner are set apart, since a user may be allowed to change only the group.
        with suppress(PermissionError):
            os.chown(path, _UNCHANGED, old_file.st_gid)
        with suppress(PermissionError):
            os.chown(path, old_file.st_uid, _UNCHANGED)
    _copy_access_list(target, path)  # before the mode, which would bring an inherited list into force
    os.chmod(path, stat.S_IMODE(old_file.st_mode))


def _write_draft(name: str, write: Writer, cleanup: ExitStack) -> _Draft:
    """Writes an output to a hidden file beside its target. `cleanup` removes that file unless it has been renamed."""
    target = os.path.realpath(name)
    if os.path.isdir(target):
        raise _unwritable(name, os.strerror(errno.EISDIR))
    folder, filename = os.path.split(target)
    token = os.urandom(_DRAFT_RANDOM_BYTES).hex()
    draft_path = os.path.join(folder, f".{filename[:_DRAFT_NAME_CHARACTERS]}.{token}.tmp")
    cleanup.callback(remove, draft_path)

    old_file = os.stat(target) if os.path.exists(target) else None
    mode = _OWNER_ONLY if old_file else _AS_UMASK_ALLOWS  # the old file may be private, so its successor starts so
    with open(draft_path, "xb", opener=lambda path, flags: os.open(path, flags, mode)) as stream:
        write(stream)
        stream.flush()
        os.fsync(stream.fileno())  # or a power cut after the rename could leave an empty file
    if old_file:
        _copy_permissions(target, old_file, draft_path)
    return _Draft(name, draft_path, target)


def _open_stream(path: str) -> BinaryIO:
    if is_stdout(path):
        # Standard output gets its own handle, so that nothing is left in sys.stdout to fail again at exit.
        return open(_STDOUT, "wb", closefd=False)
    return open(path, "ab")


def _write_stream(path: str, write: Writer) -> None:
    name = "standard output" if path == "-" else path
    with _writing(name), _open_stream(path) as stream:
        write(stream)


def _rename_into_place(drafts: Sequence[_Draft]) -> None:
    folders = {os.path.dirname(draft.target) for draft in drafts}
    with undisturbed(folders):
        for draft in drafts:
            with _writing(draft.name):
                os.replace(draft.path, draft.target)


def publish(outputs: Sequence[tuple[str, Writer]], folders: Sequence[str] = ()) -> None:
    """Writes each (path, writer), making `folders` if need be. If any can't be written, the old files all stay."""
    with ExitStack() as cleanup:
        for folder in folders:
            _make_folder(folder, cleanup)
        drafts = []
        for path, write in outputs:
            if not is_stream(path):
                with _writing(path):
                    drafts.append(_write_draft(path, write, cleanup))
        # What goes to a stream can't be taken back, so it waits until every draft is complete.
        for path, write in outputs:
            if is_stream(path):
                with suppress(BrokenPipeError):  # a reader that has seen enough does not cancel the files
                    _write_stream(path, write)
        _rename_into_place(drafts)
