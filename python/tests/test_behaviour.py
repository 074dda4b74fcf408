import multiprocessing
import os
import pickle
import signal
import threading

import numpy as np
import pandas as pd
import pytest
import traitlens
from sklearn.base import clone
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from traitlens import _calls
from traitlens.sklearn import EmbeddingTransformer, TraitTransformer

SOCIABLE = (
    "I spent the whole night chatting to strangers. A weekend without company leaves me restless."
)
SOLITARY = (
    "I stayed in with the radio and was glad of it. Rooms full of people wear me out very fast."
)


def test_names_stay_as_written():
    names = ["007", "NA", "=sum", "1e5"]
    study = traitlens.assess(pd.DataFrame({"author": names, "text": SOLITARY}))
    assert list(study.profiles["author"]) == list(study.evidence["author"].unique()) == names


def test_mistakes_raise_exceptions_that_name_them(diaries):
    with pytest.raises(FileNotFoundError, match="absent.csv"):
        traitlens.assess("absent.csv")
    with pytest.raises(TypeError, match="'min_cue'; did you mean 'min_cues'"):
        traitlens.assess(diaries, min_cue=2)
    with pytest.raises(TypeError, match="not int"):
        traitlens.cues([1, 2])
    for function in (traitlens.assess, traitlens.features):
        with pytest.raises(traitlens.TraitlensError, match='the data frame has no column "essay"'):
            function(diaries, text="essay")


def test_an_unnamed_study_goes_with_its_object():
    study = traitlens.assess([SOCIABLE])
    folder = study.folder
    assert (folder / "report.html").exists()
    del study
    assert not folder.exists()


def test_a_pickled_study_outlives_its_temporary_folder(tmp_path):
    study = traitlens.assess([SOCIABLE])
    expected, pickled = study.evidence, pickle.dumps(study)
    del study
    copy = pickle.loads(pickled)
    assert len(expected) > 0 and copy.evidence.equals(expected)
    assert pickle.loads(pickle.dumps(traitlens.assess([SOCIABLE], tmp_path))).folder == tmp_path


def test_a_study_and_a_profile_draw_themselves_with_text_as_text():
    study = traitlens.assess({"author": ["<b>x"], "text": [f"{SOLITARY} I am so shy <i>always."]})
    assert study._repr_html_().startswith("<iframe sandbox")
    page = study["<b>x"]._repr_html_()
    assert "&lt;b&gt;x" in page and "wear me out" in page and "<i>" not in page


def test_notes_go_to_standard_error_unless_quiet(capsys):
    traitlens.cues([SOCIABLE], quiet=True)
    assert capsys.readouterr().err == ""
    traitlens.cues([SOCIABLE])
    assert "The text is in" in capsys.readouterr().err


def test_a_model_is_loaded_again_only_if_its_file_changes(tmp_path, examples):
    bank = tmp_path / "bank.csv"

    def load():
        return _calls.assessor({"bank": bank, "detector": "similarity"})[0]

    bank.write_text((examples / "banks/loneliness.csv").read_text())
    first = load()
    assert load() is first
    bank.write_text((examples / "banks/materialism.csv").read_text())
    assert load().domains != first.domains


def test_another_thread_can_interrupt_a_call(tmp_path):
    traitlens.cues([SOCIABLE])
    texts = [f"I worry about problem {number} all night long." for number in range(300_000)]
    finished = threading.Event()

    def interrupt_once_started():
        while not finished.wait(0.05):
            if (tmp_path / "study.sqlite").exists():
                return os.kill(os.getpid(), signal.SIGINT)

    threading.Thread(target=interrupt_once_started).start()
    try:
        with pytest.raises(KeyboardInterrupt):
            traitlens.assess(texts, tmp_path)
    finally:
        finished.set()
    assert not (tmp_path / "profiles.csv").exists()


@pytest.mark.filterwarnings("ignore:.*fork")
def test_a_forked_process_can_go_on():
    expected = traitlens.cues([SOCIABLE])
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert pool.apply_async(traitlens.cues, [[SOCIABLE]]).get(120).equals(expected)


@pytest.mark.parametrize("transformer", [TraitTransformer(), EmbeddingTransformer()])
def test_a_pipeline_survives_cloning_and_pickling(transformer):
    texts = pd.DataFrame({"text": [SOCIABLE, SOLITARY]})
    pipeline = make_pipeline(transformer, LogisticRegression()).set_output(transform="pandas")
    pipeline = pickle.loads(pickle.dumps(clone(pipeline).fit(texts, [1, 0])))
    assert list(pipeline.predict([SOLITARY, SOCIABLE])) == [0, 1]


def test_the_transformer_gives_the_profiles_scores():
    texts, transformer = [SOCIABLE, "", SOLITARY], TraitTransformer(fill_value=np.nan)
    profiles = traitlens.assess(pd.DataFrame({"author": list("abc"), "text": texts})).profiles
    expected = profiles[transformer.get_feature_names_out()]
    np.testing.assert_allclose(transformer.fit_transform(texts), expected, atol=1e-4)


def test_the_reward_takes_what_trl_passes():
    reward = pickle.loads(pickle.dumps(traitlens.Reward("outgoing")))
    texts, extra = [SOCIABLE, SOLITARY, ""], {"completion_ids": [[1]] * 3, "trainer_state": None}
    extra |= {"log_extra": print, "log_metric": print, "target": ["a column of the data"] * 3}
    plain = reward(prompts=["Hi"] * 3, completions=texts, **extra)
    assert plain[0] > plain[1] > plain[2] == 0 and reward.__name__ == "match_outgoing"
    assert plain[:2] == pytest.approx(
        traitlens.match(texts[:2], "outgoing")["match"].tolist(), abs=1e-6
    )
    chats = [
        [{"role": "assistant", "content": text}, {"role": "tool", "content": SOCIABLE}]
        for text in texts
    ]
    assert reward(prompts=[[]] * 3, completions=chats, **extra) == plain
    own = traitlens.Reward()(completions=[SOCIABLE] * 3, persona=["shy", None, "outgoing"])
    assert own[0] < own[2] == plain[0] and own[1] is None
