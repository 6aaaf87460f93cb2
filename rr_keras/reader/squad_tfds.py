"""SQuAD v1.1 from tensorflow-datasets."""

import contextlib
import importlib.util
import json
import logging
import tempfile
from pathlib import Path
from typing import Literal

from rr_keras import data_folder
from rr_keras.data_folder import Download
from rr_keras.errors import UserError
from rr_keras.reader.questions import Label, Question

log = logging.getLogger(__name__)
_SITE = "https://rajpurkar.github.io/SQuAD-explorer/dataset"
FILES = [
    Download(name, f"{_SITE}/{name}", sha256)
    for name, sha256 in {
        "train-v1.1.json": "3527663986b8295af4f7fcdff1ba1ff3f72d07d61a20f487cb238a6ef92fd955",
        "dev-v1.1.json": "95aa6a52d5d6a735563366753ca50492a658031da74f301ac5238b03966972c9",
    }.items()
]


def load_squad(split: Literal["train", "validation"], data_dir: Path) -> list[Question]:
    """Runs the builder once, and keeps its records in a form that is far quicker to read."""
    key = "squad-" + "-".join(file.sha256[:16] for file in FILES)
    arrays = data_folder.cached(data_dir, key, lambda: _build(data_dir))
    contexts, records = json.loads(data_folder.unpack_text(arrays[split]))
    return [
        Question(id_, question, contexts[context], tuple(map(Label._make, answers)), title)
        for id_, question, context, answers, title in records
    ]


def _build(data_dir: Path) -> data_folder.Arrays:
    if not all(map(importlib.util.find_spec, ("tensorflow", "tensorflow_datasets"))):
        raise UserError("Without tensorflow-datasets, give SQuAD by --train_file and --dev_file.")
    # Fetched here, since the builder's own downloader is slow to give up.
    for file in FILES:
        file.fetch(data_dir)
    log.info("Preparing SQuAD v1.1 with tensorflow-datasets; this happens once.")
    import tensorflow_datasets as tfds

    tfds.disable_progress_bar()
    arrays = {}
    # The builder prints that it keeps its files, which is not true of a scratch folder.
    with tempfile.TemporaryDirectory() as scratch, contextlib.redirect_stdout(None):
        builder = tfds.builder("squad/v1.1", data_dir=scratch)
        local = tfds.download.DownloadConfig(manual_dir=data_dir, try_download_gcs=False)
        builder.download_and_prepare(download_config=local)
        for split in ("train", "validation"):
            contexts: dict[str, int] = {}
            records = []
            for batch in builder.as_dataset(split=split).ragged_batch(4096):
                texts = (batch[name].numpy() for name in ("id", "question", "context", "title"))
                answers = (batch["answers"][name].to_list() for name in ("text", "answer_start"))
                for id_, question, context, title, spans, starts in zip(
                    *texts, *answers, strict=True
                ):
                    passage = contexts.setdefault(context.decode(), len(contexts))
                    labels = list(zip(map(bytes.decode, spans), starts, strict=True))
                    records.append(
                        (id_.decode(), question.decode(), passage, labels, title.decode())
                    )
            arrays[split] = data_folder.pack_text(json.dumps([list(contexts), records]))
    return arrays
