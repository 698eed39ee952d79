import errno
import os

import pytest

from helpers._common.storage import atomic_file, digest, require_version, write_atomically


def test_a_failed_write_leaves_the_old_file_and_names_it(tmp_path, monkeypatch):
    path = tmp_path / "record.json"
    write_atomically(path, b"old")

    def full(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(OSError, match=r"No space left.*record\.json"):
        write_atomically(path, b"new")
    assert {file.name: file.read_bytes() for file in tmp_path.iterdir()} == {"record.json": b"old"}


def test_a_write_in_the_middle_of_another_leaves_one_whole_file(tmp_path):
    path = tmp_path / "grades.csv"
    with atomic_file(path) as first:
        first.write(b"the first ")
        write_atomically(path, b"the second writer's, which is longer")
        first.write(b"writer's")
    assert {file.name: file.read_bytes() for file in tmp_path.iterdir()} == {path.name: b"the first writer's"}


def test_only_a_writer_with_the_lock_clears_away_a_draft(tmp_path):
    (draft := tmp_path / "record.json.tmp").write_bytes(b"someone else's")
    write_atomically(tmp_path / "record.json", b"new")
    assert draft.read_bytes() == b"someone else's"
    write_atomically(tmp_path / "record.json", b"newer", locked=True)
    assert not draft.exists()


def test_a_link_stays_a_link(tmp_path):
    (link := tmp_path / "link").symlink_to(tmp_path / "file")
    write_atomically(link, b"new")
    assert link.is_symlink()
    assert (tmp_path / "file").read_bytes() == b"new"


def test_earlier_versions_open_and_later_ones_ask_for_an_upgrade(tmp_path):
    require_version(tmp_path, 1, latest=2)
    require_version(tmp_path, 2, latest=2)
    with pytest.raises(ValueError, match=r"version 3.*Upgrade"):
        require_version(tmp_path, 3, latest=2)


@pytest.mark.parametrize("version", [0, None, "1", True, 1.5])
def test_a_version_that_never_existed_is_damage(tmp_path, version):
    with pytest.raises(ValueError, match="damaged"):
        require_version(tmp_path, version, latest=2)


def test_a_digest_ignores_the_order_of_keys():
    assert digest({"a": 1, "b": 2}) == digest({"b": 2, "a": 1}) != digest({"a": 2, "b": 1})
