"""./fork checkout, save, status and export."""

import re
import shutil
from unittest import mock

from fork import history, series
from fork.git import BASE, Git
from fork.process import write_if_changed
from fork.workspace import Workspace
from support import PROJECT, SmallFork, TemporaryFolder

BIG = "llvm/lib/IR/Big.cpp"
NEW = "llvm/lib/IR/New file.cpp"
FIRST, SECOND = "patches/llvm/first.patch", "patches/llvm/second.patch"


class TwoTopics(SmallFork):
    def setUp(self):
        super().setUp()
        self.checkout()
        self.edit(BIG, "line 2\n", "second\n")
        self.edit("llvm/lib/IR/Windows.txt", "two", "zwei")
        (self.tree / NEW).write_text("new\n")
        self.commit("first")
        self.edit(BIG, "line 28\n", "nearly last\n")
        self.commit("second")
        self.fork("save")

    def test_repository_holds_patches_and_new_files_only(self):
        files = series.read(self.root)
        patches = {"patches/series", FIRST, SECOND}
        self.assertEqual(files.keys(), patches | {NEW})
        self.assertNotIn(b"\nindex ", files[FIRST].content)

    def test_patch_follows_most_of_its_code(self):
        def add(*paths):
            for path in paths:
                write_if_changed(self.tree / path, b"new\n")
            self.commit("third")
            self.fork("save")
            return [str(file.relative_to(self.root)) for file in self.root.rglob("third.patch")]

        self.assertEqual(add("clang/test/a.c", "clang/test/b.c"), ["patches/clang/third.patch"])
        self.assertEqual(add("offload/opencl/a.cpp"), ["patches/opencl/third.patch"])
        self.assertEqual(add("offload/a.cpp", "offload/b.cpp"), ["patches/offload/third.patch"])

    def test_moved_patch_does_not_stop_unsaved_work(self):
        self.edit(BIG, "line 10\n", "tenth\n")
        self.commit("first")
        moved = (self.root / FIRST).rename(self.root / "patches/first.patch")
        self.fork("checkout")
        self.fork("save")
        self.assertFalse(moved.exists())
        self.assertIn("+tenth", (self.root / FIRST).read_text())

    def test_patch_in_two_parts_is_refused(self):
        write_if_changed(self.root / "patches/clang/first.patch", (self.root / FIRST).read_bytes())
        self.assertRegex(self.fork("checkout", status=1), r"no topic owns patches/\w+/first.patch")

    def test_checkout_then_save_changes_nothing(self):
        before, head = series.read(self.root), self.git("rev-parse", "HEAD")
        shutil.rmtree(self.tree)
        self.checkout()
        self.assertEqual(self.git("rev-parse", "HEAD"), head)
        self.fork("save")
        self.assertEqual(series.read(self.root), before)

    def test_save_renumbers_the_hunks_after_a_patch_edited_by_hand(self):
        first, second = self.root / FIRST, self.root / SECOND
        longer = first.read_bytes().replace(b"+second\n", b"+second\n+more\n")
        first.write_bytes(longer.replace(b"@@ -1,5 +1,5 @@", b"@@ -1,5 +1,6 @@"))
        self.fork("checkout")
        self.fork("save")
        self.assertIn("@@ -26,6 +26,6 @@", second.read_text())

    def test_export_applies_to_the_release(self):
        patches = self.fork("export", self.folder / "out").splitlines()
        wanted = self.git("rev-parse", "HEAD^{tree}")
        self.git("checkout", "--detach", BASE)
        self.git("am", "--keep-cr", *patches)
        self.assertEqual(self.git("rev-parse", "HEAD^{tree}"), wanted)
        self.assertEqual(self.git("log", "--format=%s", f"{BASE}.."), "Change second\nChange first")

    def test_later_commit_folds_into_its_topic(self):
        self.edit(BIG, "line 10\n", "tenth\n")
        self.commit("first")
        self.fork("save")
        self.assertEqual(self.git("rev-list", "--count", f"{BASE}.."), "2")
        self.assertIn("+tenth", (self.root / FIRST).read_text())

    def test_status_lists_unsaved_work(self):
        self.fork("status")
        self.edit(NEW, "new", "newer")
        self.assertIn(NEW, self.fork("status", status=1))
        self.fork("save")
        self.fork("status")
        self.assertEqual((self.root / NEW).read_text(), "newer\n")

    def test_save_asks_whose_a_shared_file_is(self):
        self.edit(BIG, "line 10\n", "tenth\n")
        self.assertIn(f"no single topic owns:\n  {BIG}", self.fork("save", status=1))

    def test_checkout_keeps_unsaved_work(self):
        self.edit(BIG, "line 10\n", "mine\n")
        (self.root / NEW).write_text("pulled\n")
        self.assertIn("unsaved work", self.fork("checkout", status=1))
        self.assertIn("mine", (self.tree / BIG).read_text())
        self.fork("checkout", "--set-aside")
        self.assertEqual((self.tree / NEW).read_text(), "pulled\n")
        branch = self.git("branch", "--list", "unsaved-*")
        self.assertIn("mine", self.git("show", f"{branch}:{BIG}"))

    def test_save_keeps_changes_in_the_repository(self):
        self.edit(NEW, "new", "mine")
        (self.root / NEW).write_text("pulled\n")
        self.assertIn("would overwrite", self.fork("save", status=1))
        self.assertEqual((self.root / NEW).read_text(), "pulled\n")

    def test_patch_that_does_not_apply_is_named(self):
        patch = self.root / SECOND
        patch.write_text(patch.read_text().replace("line 27", "other"))
        self.assertIn(f"{SECOND} does not apply", self.fork("checkout", status=1))

    def test_series_as_an_editor_saves_it(self):
        head = self.git("rev-parse", "HEAD")
        (self.root / "patches/series").write_bytes(b"\xef\xbb\xbffirst \r\n\r\nsecond")
        self.fork("checkout")
        self.assertEqual(self.git("rev-parse", "HEAD"), head)
        patch = self.root / SECOND
        patch.write_bytes(patch.read_bytes().replace(b"\n", b"\r\n"))
        self.assertIn("CRLF", self.fork("checkout", status=1))

    def test_new_file_may_not_shadow_upstream(self):
        (self.root / BIG).write_text("shadow\n")
        self.assertIn(f"no topic owns {BIG}", self.fork("checkout", status=1))

    def test_interrupted_checkout_can_be_repeated(self):
        (self.root / NEW).write_text("pulled\n")
        raw = Git.raw

        def interrupt_checkout(git, *arguments, **options):
            if arguments[0] == "checkout":
                (self.tree / NEW).unlink()
                raise KeyboardInterrupt
            return raw(git, *arguments, **options)

        with mock.patch.object(Git, "raw", interrupt_checkout):
            self.fork("checkout", status=130)
        self.fork("checkout")
        self.assertEqual((self.tree / NEW).read_text(), "pulled\n")
        self.fork("status")


class Sources(SmallFork):
    def test_wrong_checksum(self):
        self.tarball.write_bytes(b"damaged")
        self.assertIn("wrong checksum", self.fork("checkout", "--source", self.tarball, status=1))
        self.assertFalse(self.tree.exists())

    def test_clone(self):
        self.checkout()
        wanted = self.git("rev-parse", "HEAD^{tree}")
        clone = self.tree.rename(self.folder / "my clone")
        self.fork("checkout", "--source", clone)
        self.assertEqual(self.git("rev-parse", "HEAD^{tree}"), wanted)

    def test_clone_of_another_release(self):
        self.checkout()
        self.edit("cmake/Modules/LLVMVersion.cmake", "19", "20")
        self.commit("next")
        self.git("tag", "--delete", "base")
        clone = self.tree.rename(self.folder / "clone")
        self.assertIn("LLVM 20.1.7", self.fork("checkout", "--source", clone, status=1))


class RealSeries(TemporaryFolder):
    def setUp(self):
        super().setUp()
        if Workspace(PROJECT).unsaved():
            self.skipTest("llvm-project/ has unsaved work")
        self.git = Git(PROJECT.tree)

    def test_checkout_then_save_changes_nothing(self):
        saved, held = series.render(history.read_topics(self.git)), series.read(PROJECT.root)
        stale = [path for path in saved | held if saved.get(path) != held.get(path)]
        self.assertEqual(stale, [], "./fork save writes these differently")

    def test_export_applies_to_the_release(self):
        patches = Workspace(PROJECT).export(self.folder / "patches")
        Git(self.folder)("clone", "--shared", "--no-checkout", PROJECT.tree, "pristine")
        pristine = Git(self.folder / "pristine")
        # Git needs on disk only the files that the patches touch.
        touched = (f"/{path}" for path in self.git.changes(BASE, "HEAD"))
        pristine("sparse-checkout", "set", "--no-cone", *touched)
        pristine("checkout", "--detach", BASE)
        names = (PROJECT.root / series.SERIES).read_text().split()
        for independent_fix in patches[: names.index("kernel-names")]:
            pristine("apply", "--check", independent_fix)
        pristine("am", *patches)
        self.assertEqual(pristine("rev-parse", "HEAD^{tree}"), self.git("rev-parse", "HEAD^{tree}"))

    def test_no_topic_includes_a_header_of_a_later_one(self):
        later = set()
        for topic in reversed(series.parse(series.read(PROJECT.root))):
            text = topic.diff + b"".join(file.content for file in topic.added.values())
            for name in re.findall(r'#include "(.*)"', text.decode(errors="replace")):
                if not any(path.endswith(f"/{name}") for path in topic.added):
                    self.assertFalse([p for p in later if p.endswith(f"/{name}")], topic.name)
            later |= topic.added.keys()
