"""Make the bundled speaker from an enrolled one. docs/contributing.md gives the commands."""

import argparse
from dataclasses import replace
from pathlib import Path

import numpy as np

from lipwise.core.corpus.lists import read_video_list
from lipwise.core.face.clip import Clip
from lipwise.core.face.tracking import each_video, take_of
from lipwise.core.speakers.archive import pack
from lipwise.core.speakers.folder import DiskFolder
from lipwise.core.speakers.listed import transcripts_of
from lipwise.core.speakers.speaker import (
    DEMO,
    MODEL,
    MODEL_VERSION,
    PROFILE,
    TRACKS,
    DemoTracks,
    Profile,
)
from lipwise.core.speakers.store import Store
from lipwise.core.training.recording import Recording

TRAINED, UNSEEN = 200, 50


def rounded(take, columns=slice(None)):
    """Steps of a sixty-fourth of a standard deviation lose nothing, and pack well."""
    parameters = np.zeros_like(take.track.parameters)
    parameters[:, columns] = (np.round(64 * take.track.parameters[:, columns]) / 64).astype("f2")
    return replace(take, track=replace(take.track, parameters=parameters))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("speaker", help="an enrolled speaker")
    parser.add_argument("unseen", type=Path, help="a list of videos that they were not trained on")
    arguments = parser.parse_args()

    speaker = Store().open(arguments.speaker)
    model = speaker.stored_model()
    rows = read_video_list(arguments.unseen)
    rows = [rows[i] for i in np.random.default_rng(0).permutation(len(rows))[:UNSEEN]]
    transcripts = transcripts_of(arguments.unseen, rows, model.vocabulary)
    takes = list(each_video(take_of, [row.video for row in rows], print))
    unseen = [Recording.of(transcripts[i], take, 0).tracked(model.lips) for i, take in takes]
    # Only the studies see these, and they use only the Gaussians' columns.
    trained = [rounded(t, model.gaussians.columns) for t in speaker.tracked_takes(model)[:TRAINED]]
    clips = tuple(Clip.of(take, take.times[0], take.times[-1]) for _, take in takes)
    tracks = DemoTracks(tuple(trained), tuple(map(rounded, unseen)), clips)

    folder = DiskFolder(Path(__file__).parents[1] / "models" / DEMO)
    files = {
        PROFILE: Profile(DEMO, model.vocabulary).to_bytes(),
        MODEL: pack(model, MODEL_VERSION, effort=9),
        TRACKS: pack(tracks, MODEL_VERSION, effort=9),
    }
    for name, data in files.items():
        (folder.path / name).write_bytes(data)


if __name__ == "__main__":
    main()
