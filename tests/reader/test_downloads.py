"""Downloads come from a loopback server; with the files in place, no socket is opened."""

import functools
import hashlib
import http.server
import json
import socket
import threading
import zipfile

import pytest

from rr_keras import UserError
from rr_keras.data_folder import Download
from rr_keras.reader import squad_tfds, vectors
from rr_keras.reader.squad import canonical, read_questions
from tests.support import CASES


@pytest.fixture
def site(tmp_path, monkeypatch):
    """Returns a function that describes the download of a file in its folder."""
    folder = tmp_path / "site"
    folder.mkdir()
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=folder)
    with http.server.HTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()

        def publish(name, content):
            (folder / name).write_bytes(content)
            url = f"http://127.0.0.1:{server.server_port}/{name}"
            return Download(name, url, hashlib.sha256(content).hexdigest())

        yield publish
        server.shutdown()


def go_offline(monkeypatch):
    def refuse(*_, **__):
        pytest.fail("The network was used.")

    monkeypatch.setattr(socket.socket, "connect", refuse)
    monkeypatch.setattr(socket, "getaddrinfo", refuse)


def test_glove_is_downloaded_once_and_must_be_whole(tmp_path, site, monkeypatch):
    with zipfile.ZipFile(tmp_path / "glove.zip", "w") as archive:
        archive.write(CASES / "vectors" / "plain.txt", "glove.6B.50d.txt")
    download = site("glove.6B.zip", (tmp_path / "glove.zip").read_bytes())
    monkeypatch.setattr(vectors, "GLOVE", download)
    with pytest.raises(UserError, match="not the whole of"):
        vectors.load_vectors("glove.6B.50d", tmp_path / "data")
    monkeypatch.setattr(vectors, "GLOVE_WORDS", 5)
    go_offline(monkeypatch)
    assert vectors.load_vectors("glove.6B.50d", tmp_path / "data").words[1] == "mill"


@pytest.mark.parametrize(("content", "cause"), [(b"altered", "wrong checksum"), (None, "404")])
def test_a_failed_download_says_what_to_put_where(tmp_path, site, content, cause):
    download, served = site("a.txt", b"true"), tmp_path / "site" / "a.txt"
    served.write_bytes(content) if content else served.unlink()
    with pytest.raises(UserError, match=f"{cause}.*put it at {tmp_path}/data/a.txt"):
        download.fetch(tmp_path / "data")
    assert not list((tmp_path / "data").iterdir())


def test_a_wrong_file_in_the_data_folder_is_refused_and_kept(tmp_path, site):
    (tmp_path / "a.txt").write_text("mine")
    with pytest.raises(UserError, match="not the published file"):
        site("a.txt", b"true").fetch(tmp_path)
    assert (tmp_path / "a.txt").read_text() == "mine"


def test_squad_comes_through_the_real_builder_offline(tmp_path, site, monkeypatch):
    import tensorflow_datasets as tfds

    document = json.loads((CASES / "awkward.json").read_text().replace('"id": 17', '"id": "17"'))
    content = json.dumps(document).encode()
    builder = tfds.builder_cls("squad")
    pinned = builder.url_infos
    # Our checksums are the builder's own; then both are pointed at the small stand-in.
    assert all(pinned[file.url].checksum == file.sha256 for file in squad_tfds.FILES)
    stand_ins = []
    for file in squad_tfds.FILES:
        stand_ins.append(site(file.name, content))
        stand_ins[-1].fetch(tmp_path / "data")
        info = type(pinned[file.url])(len(content), stand_ins[-1].sha256, file.name)
        monkeypatch.setitem(pinned, file.url, info)
    monkeypatch.setattr(squad_tfds, "FILES", stand_ins)
    go_offline(monkeypatch)

    expected = canonical(read_questions(CASES / "awkward.json", "train"))
    assert canonical(squad_tfds.load_squad("train", tmp_path / "data")) == expected
    monkeypatch.setattr(tfds, "builder", None)
    assert canonical(squad_tfds.load_squad("validation", tmp_path / "data")) == expected
