"""Turning topics into commits on top of `base`, and commits back into topics.

A `Topic: NAME` trailer ties a commit to its topic. Neither direction touches the checkout.
"""

import os
import re
from collections.abc import Iterable
from dataclasses import dataclass, field

from .git import BASE, Git, import_commit, import_data
from .process import ForkError
from .series import FOLDERS, TOPIC_NAME, File, Topic, patch_path

_TRAILER = re.compile(r"^Topic: *(.*?) *$\n?", re.MULTILINE | re.IGNORECASE)
_DIFF = ("diff-tree", "-r", "-p", "--binary", "--no-renames")


def _edited_paths(git: Git, topic: Topic) -> list[str]:
    if not topic.diff:
        return []
    try:
        listing = git.raw("apply", "--numstat", "-z", stdin=topic.diff)
    except ForkError as error:
        raise ForkError(f"{topic.path} is damaged: {error}") from error
    return [record.split("\t")[2] for record in os.fsdecode(listing).split("\0")[:-1]]


def commit_topics(git: Git, topics: list[Topic], *, trailers: bool = True) -> str:
    """Make one commit a topic, and return the last."""
    edited = {topic.name: _edited_paths(git, topic) for topic in topics}
    if shadowed := git.entries(BASE, (path for topic in topics for path in topic.added)):
        raise ForkError(f"upstream has {', '.join(shadowed)} already; a patch must edit it")
    ref = "refs/fork/import"
    stream = f"reset {ref}\nfrom {git('rev-parse', BASE)}\n".encode()
    with git.scratch_index(git.entries(BASE, set().union(*edited.values()))) as index:
        for topic in topics:
            trailer = f"\nTopic: {topic.name}\n" if trailers else ""
            stream += import_commit(ref, topic.message + trailer)
            if topic.diff:
                try:
                    index("apply", "--cached", "--whitespace=nowarn", stdin=topic.diff)
                except ForkError as error:
                    raise ForkError(f"{topic.path} does not apply: {error}") from error
                after = git.entries(index("write-tree"))
                for path in edited[topic.name]:
                    change = f"M {' '.join(after[path])}" if path in after else "D"
                    stream += os.fsencode(f"{change} {path}\n")
            for path, file in topic.added.items():
                mode = "100755" if file.executable else "100644"
                stream += os.fsencode(f"M {mode} inline {path}\n") + import_data(file.content)
    git("fast-import", "--quiet", "--force", stdin=stream)
    return git("rev-parse", ref)


@dataclass
class Group:
    """The commits of one topic, and the paths that they touch."""

    message: str
    commits: list[str] = field(default_factory=list)
    paths: set[str] = field(default_factory=set)


def _topic_of(message: str, groups: dict[str, Group]) -> str:
    subject = message.splitlines()[0]
    if named := _TRAILER.findall(message):
        if not TOPIC_NAME.fullmatch(named[-1].lower()):
            raise ForkError(f"`Topic: {named[-1]}` must be a letter, then letters, digits and -")
        return str(named[-1].lower())
    target = re.sub(r"^(fixup! )+", "", subject)
    for name, group in groups.items():
        if group.message.splitlines()[0] == target:
            return name
    words = re.findall(r"[a-z]+", subject.lower())
    name = "-".join(words[:8])
    if not name or name in groups:
        raise ForkError(f"the commit `{subject}` needs a `Topic: NAME` line in its message")
    return name


def group_commits(git: Git) -> dict[str, Group]:
    """Sort the commits since `base` into topics, in the order in which those first appear."""
    groups: dict[str, Group] = {}
    for record in git.records("log", "--reverse", "--format=%H %P%n%B", f"{BASE}..HEAD"):
        ids, message = record.split("\n", 1)
        commit, *parents = ids.split()
        if len(parents) != 1 or not message.strip():
            raise ForkError(f"commit {commit[:12]} is a merge or has no message; rebase on `base`")
        text = _TRAILER.sub("", message).strip() + "\n"
        group = groups.setdefault(_topic_of(message, groups), Group(text))
        group.commits.append(commit)
        group.paths |= git.changes(parents[0], commit).keys()
    return groups


def _without_hashes(diff: bytes) -> bytes:
    """Drop `index` lines, which change with every neighbouring edit. Binary diffs need theirs."""
    return re.sub(rb"^index [0-9a-f.]+( \d+)?\n(?!GIT binary)", b"", diff, flags=re.MULTILINE)


def _new_files(git: Git, paths: Iterable[str]) -> dict[str, File]:
    files = {}
    for path, (mode, blob) in git.entries("HEAD", paths).items():
        if path.split("/")[0] not in FOLDERS or not mode.startswith("100"):
            raise ForkError(f"{path}: a new file must be a plain file in {', '.join(FOLDERS)}")
        files[path] = File(git.raw("cat-file", "blob", blob), mode == "100755")
    return files


def read_topics(git: Git) -> list[Topic]:
    """Fold each topic's commits into one. A new file stays with the topic that added it."""
    groups = group_commits(git)
    touched = set().union(*(group.paths for group in groups.values()))
    upstream = git.entries(BASE, touched)
    unowned = touched - upstream.keys()
    topics = []
    with git.scratch_index(upstream) as index:
        before = index("write-tree")
        for name, group in groups.items():
            edited = sorted(group.paths & upstream.keys())
            for commit in group.commits if edited else []:
                diff = git.raw(*_DIFF, f"{commit}^", commit, "--", *edited)
                try:
                    index("apply", "--cached", "--3way", "--allow-empty", stdin=diff)
                except ForkError as error:
                    raise ForkError(
                        f"commit {commit[:12]} of {name} depends on a later topic; "
                        f"put it in place with `git rebase -i base`: {error}"
                    ) from error
            after = index("write-tree")
            added = _new_files(git, group.paths & unowned)
            unowned -= group.paths
            diff = _without_hashes(git.raw(*_DIFF, before, after))
            if added or diff:
                path = patch_path(name, added.keys() | git.changes(before, after).keys())
                topics.append(Topic(name, path, group.message, added, diff))
            before = after
    return topics
