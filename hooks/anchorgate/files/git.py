"""Every call to git. Only `-z` lists and raw objects are read, so users' diff settings have no effect."""

import os
import subprocess
import weakref
from collections import defaultdict
from collections.abc import Callable
from functools import cached_property, partial
from itertools import chain
from typing import NamedTuple

from anchorgate.core.errors import CannotCheck, GitError
from anchorgate.files.reading import MAX_FILE_BYTES, require_size

REGULAR_FILE_MODE = "100"
SYMLINK_MODE = "120"
SUBMODULE_MODE = "160"
UNTRACKED_TAG = "?"
SKIP_WORKTREE_TAG = "S"
UNMERGED_TAG = "M"
# In a hook these describe the superproject, so a submodule's git must not inherit them.
REPOSITORY_VARIABLES = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_OBJECT_DIRECTORY")
INDEX_OBJECT_ID = slice(len("100644 "), -len(" 0"))  # Between the mode and the stage of an index entry.
UNMERGED = "unmerged"  # Used instead of an object id.


class TreeEntries(NamedTuple):
    """Object ids by absolute path."""

    files: dict[str, str]
    symlinks: dict[str, str]
    submodules: dict[str, str]


class FileListing(NamedTuple):
    all_paths: list[str]  # Tracked files, even deleted ones, and untracked files that are not ignored.
    untracked_paths: list[str]
    skip_worktree_paths: list[str]  # Tracked files that a sparse checkout omits.


class Changes(NamedTuple):
    old_paths: dict[str, str | None]  # Each changed file's path at the base, or None if the file is new.
    deleted_paths: list[str]
    old_object_ids: dict[str, str]  # The changed regular files at the base, by old path.
    submodule_paths: list[str]  # The submodules whose commit changed.


class Git:
    """The repository whose working tree is at `root`. All paths are absolute."""

    def __init__(self, root: str, *, is_submodule: bool = False) -> None:
        self.root = root
        # Otherwise the environment is inherited, because `git commit -a` names its temporary index there.
        self._environment = None
        if is_submodule:
            self._environment = {name: value for name, value in os.environ.items() if name not in REPOSITORY_VARIABLES}
        self._prefix = os.path.join(root, "")
        self._blob_reader: subprocess.Popen[bytes] | None = None

    def start_listing(self, directory: str) -> Callable[[], FileListing]:
        """Start listing `directory` in the background, and return a function that waits for the result."""
        options = ("-z", "-t", "--exclude-standard", "--cached", "--others")
        process = self._start_process("ls-files", *options, "--", f":(literal){directory}")
        weakref.finalize(self, _stop_process, process)
        return partial(self._finish_listing, process)

    def is_ignored(self, path: str) -> bool:
        """Return whether git ignores the untracked `path`. The path of a directory ends with a separator."""
        request = f"{path}\0"
        return bool(self._read_output("check-ignore", "-z", "--stdin", stdin=request, allow_no_match=True))

    def list_entries(self, commit: str | None) -> TreeEntries:
        """Return the files of `commit`, or of the index if it is None."""
        if commit:
            output = self._read_output("ls-tree", "-rz", commit)
        else:
            output = self._read_output("ls-files", "-z", "--stage")
        object_ids_by_mode: dict[str, dict[str, str]] = defaultdict(dict)
        for record in _split_paths(output):
            header, _, name = record.partition("\t")
            if commit:
                object_id = header.rpartition(" ")[2]
            elif header[-1] == "0":
                object_id = header[INDEX_OBJECT_ID]
            else:
                object_id = UNMERGED
            object_ids_by_mode[header[:3]][self._prefix + name] = object_id
        return TreeEntries(*(object_ids_by_mode[mode] for mode in (REGULAR_FILE_MODE, SYMLINK_MODE, SUBMODULE_MODE)))

    def read_blob(self, object_id: str, path: str) -> bytes:
        """Return the content of `object_id`. `path` is the file that errors name."""
        if object_id == UNMERGED:
            raise CannotCheck("has an unresolved conflict; resolve it, and stage the file", path)
        if self._blob_reader is None:
            self._blob_reader = self._start_process("cat-file", "--batch")
            weakref.finalize(self, _stop_process, self._blob_reader)
        requests, responses = self._blob_reader.stdin, self._blob_reader.stdout
        assert requests
        assert responses
        requests.write(f"{object_id}\n".encode())
        requests.flush()
        header = responses.readline().split()
        if header[1:2] != [b"blob"]:
            raise GitError("git does not have this file's content", path)
        size = int(header[2])
        try:
            require_size(size, MAX_FILE_BYTES, path)
        except CannotCheck:
            self._blob_reader.kill()
            self._blob_reader = None  # Its next output would be the rest of this file.
            raise
        return responses.read(size + 1)[:-1]

    def list_changes(self, base: str, target: str | None) -> Changes:
        """Compare `base` with `target`: a commit, `--cached` for the index, or None for the working tree."""
        options = ("-z", "--raw", "--no-abbrev", "--find-renames", "--ignore-submodules=dirty", "--no-color")
        fields = iter(self._read_fields("diff", *options, base, *filter(None, [target]), "--"))
        changes = Changes({}, [], {}, [])
        for header in fields:
            old_mode, new_mode, old_object_id, _, status = header.removeprefix(":").split()
            path = self._to_absolute_path(next(fields))
            if old_mode.startswith(REGULAR_FILE_MODE) and status != "U":
                changes.old_object_ids[path] = old_object_id
            if SUBMODULE_MODE in (old_mode[:3], new_mode[:3]):
                changes.submodule_paths.append(path)
            if status == "A":
                changes.old_paths[path] = None
            elif status == "D":
                changes.deleted_paths.append(path)
            elif status.startswith("R"):
                changes.deleted_paths.append(path)
                changes.old_paths[self._to_absolute_path(next(fields))] = path
            else:
                changes.old_paths[path] = path
        return changes

    def list_modified_paths(self, commit: str | None, suffixes: set[str]) -> set[str]:
        """Return the files with one of `suffixes` that may differ on disk from `commit`, or from the index."""
        command = ("diff-index", commit) if commit else ("diff-files",)
        pathspecs = (f"*{suffix}" for suffix in suffixes)
        return set(map(self._to_absolute_path, self._read_fields(*command, "-z", "--name-only", "--", *pathspecs)))

    @cached_property
    def heads(self) -> list[str]:
        """The next commit's parents: none before the first commit, and two during a merge."""
        # The pre-merge-commit hook runs before MERGE_HEAD is written, so only these variables name the other parent.
        merge_heads = (name.removeprefix("GITHEAD_") for name in os.environ if name.startswith("GITHEAD_"))
        return list(dict.fromkeys(filter(None, self.resolve_commits("HEAD", "MERGE_HEAD", *merge_heads))))

    def resolve_commits(self, *revisions: str) -> list[str | None]:
        """Return the commit id of each revision, or None for one that does not exist."""
        if not revisions:
            return []
        request = "".join(revision.replace("\n", " ") + "^{commit}\n" for revision in revisions)
        lines = self._read_output("cat-file", "--batch-check=%(objectname)", stdin=request).splitlines()
        return [None if " " in line else line for line in lines]

    @cached_property
    def remote_refs(self) -> set[str]:
        """The remote-tracking refs, such as `origin/main`."""
        return set(self._read_output("for-each-ref", "--format=%(refname:lstrip=2)", "refs/remotes").split())

    def get_current_branch(self) -> str | None:
        return self._read_output("symbolic-ref", "--quiet", "--short", "HEAD", allow_no_match=True).strip() or None

    def list_parents(self, commit: str) -> list[str]:
        """Return the parents that `commit` records, even if a shallow clone hides them."""
        header = self._read_output("cat-file", "commit", commit).partition("\n\n")[0]
        return [line.removeprefix("parent ") for line in header.split("\n") if line.startswith("parent ")]

    def remove_ancestors(self, commits: list[str]) -> list[str]:
        """Return the distinct `commits` that are not an ancestor of another one."""
        commits = list(dict.fromkeys(commits))
        if len(commits) <= 1:
            return commits
        return self._read_output("merge-base", "--independent", *commits).split()

    def find_merge_base(self, *commits: str) -> str | None:
        return self._read_output("merge-base", *commits, allow_no_match=True).strip() or None

    def read_commit_messages(self, base: str, head: str) -> list[str]:
        """Return the messages of the commits that `head` has and `base` does not."""
        output = self._read_output("rev-list", "--format=%B%x00", "--encoding=UTF-8", f"{base}..{head}", "--")
        return [record.lstrip("\n").partition("\n")[2] for record in output.split("\0")[:-1]]  # After `commit ID`.

    def is_shallow(self) -> bool:
        return self._read_output("rev-parse", "--is-shallow-repository").strip() == "true"

    def is_sparse(self) -> bool:
        return self._read_output("config", "--type=bool", "core.sparseCheckout", allow_no_match=True).strip() == "true"

    @cached_property
    def promisor_remote(self) -> str | None:
        """The remote that supplies the missing objects of a partial clone."""
        options = ("--name-only", "--get-regexp", r"^remote\..*\.promisor$", "true")
        keys = self._read_output("config", *options, allow_no_match=True).split()
        return keys[0].removeprefix("remote.").removesuffix(".promisor") if keys else None

    def list_missing_objects(self, commits: list[str]) -> set[str]:
        lines = self._read_output("rev-list", "--objects", "--no-walk", "--quiet", "--missing=print", *commits).split()
        return {line.removeprefix("?") for line in lines}

    def fetch_blobs(self, remote: str, object_ids: set[str]) -> None:
        """Run the command that git itself uses to fetch missing objects."""
        options = ("--no-tags", "--no-write-fetch-head", "--recurse-submodules=no", "--filter=blob:none", "--stdin")
        request = "".join(f"{object_id}\n" for object_id in object_ids)
        self._read_output("-c", "fetch.negotiationAlgorithm=noop", "fetch", *options, "--", remote, stdin=request)

    def list_remote_urls(self) -> list[str]:
        return [line.split()[1] for line in self._read_output("remote", "--verbose").splitlines() if " (fetch)" in line]

    def list_remote_urls_containing(self, commit: str) -> list[str]:
        """Return the URL of each remote whose remote-tracking branches contain `commit`."""
        refs = self._read_output("for-each-ref", "--format=%(refname:lstrip=2)", "--contains", commit, "refs/remotes")
        remotes = self._read_output("remote").split()
        names = [name for name in remotes if any(ref.startswith(f"{name}/") for ref in refs.split())]
        return [self._read_output("remote", "get-url", "--", name).strip() for name in names]

    def read_attributes(
        self, paths: list[str], attributes: tuple[str, ...], *, from_index: bool
    ) -> list[tuple[str, str, bool]]:
        """Return the path, the attribute and whether it is set, for each of `attributes` that is specified."""
        request = "".join(path.removeprefix(self._prefix).replace(os.sep, "/") + "\0" for path in paths)
        options = ["-z", "--stdin"]
        if from_index:
            options.append("--cached")
        fields = self._read_fields("check-attr", *options, *attributes, stdin=request)
        return [
            (self._to_absolute_path(name), attribute, value in ("set", "true"))
            for name, attribute, value in zip(fields[::3], fields[1::3], fields[2::3], strict=True)
            if value != "unspecified"
        ]

    def _finish_listing(self, process: subprocess.Popen[bytes]) -> FileListing:
        entries = _split_paths(_wait_for_output(process, "ls-files"))
        paths_by_tag: dict[str, list[str]] = defaultdict(list)
        for entry in entries:
            paths_by_tag[entry[0]].append(self._prefix + entry[2:])
        # A file with a conflict is listed once for each stage.
        paths_by_tag[UNMERGED_TAG] = list(set(paths_by_tag[UNMERGED_TAG]))
        all_paths = sorted(chain.from_iterable(paths_by_tag.values()))
        return FileListing(all_paths, paths_by_tag[UNTRACKED_TAG], paths_by_tag[SKIP_WORKTREE_TAG])

    def _to_absolute_path(self, name: str) -> str:
        return self._prefix + name.replace("/", os.sep)

    def _read_fields(self, *arguments: str, stdin: str = "") -> list[str]:
        return self._read_output(*arguments, stdin=stdin).split("\0")[:-1]

    def _read_output(self, *arguments: str, stdin: str = "", allow_no_match: bool = False) -> str:
        return _wait_for_output(self._start_process(*arguments), arguments[0], stdin, allow_no_match=allow_no_match)

    def _start_process(self, *arguments: str) -> subprocess.Popen[bytes]:
        pipe = subprocess.PIPE
        try:
            return subprocess.Popen(
                ["git", *arguments], cwd=self.root, env=self._environment, stdin=pipe, stdout=pipe, stderr=pipe
            )
        except OSError as error:
            raise GitError(f"cannot run git: {error.strerror}") from None


def _wait_for_output(
    process: subprocess.Popen[bytes], command: str, stdin: str = "", *, allow_no_match: bool = False
) -> str:
    """Return the standard output. With `allow_no_match`, exit code 1 is not an error."""
    stdout, stderr = process.communicate(os.fsencode(stdin))
    if process.returncode == 0 or (allow_no_match and process.returncode == 1):
        return os.fsdecode(stdout)
    raise GitError(f"git {command} failed: {' '.join(os.fsdecode(stderr).split())}")


def _split_paths(output: str) -> list[str]:
    """Split the NUL-terminated records of `output`, and convert their paths to the platform's separator."""
    return output.replace("/", os.sep).split("\0")[:-1]


def _stop_process(process: subprocess.Popen[bytes]) -> None:
    with process:
        process.kill()
