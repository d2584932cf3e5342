"""A two-text German dataset, registered from outside, works wherever a built-in one does."""

import pickle
from dataclasses import replace

import datasets
import pytest
from huggingface_hub import DatasetCard, ModelCard

import inductive_bias
from inductive_bias import InputError, Region
from inductive_bias.datasets_scripts.builders import builder_of, load_rows
from inductive_bias.datasets_scripts.checks import surface_checks
from inductive_bias.datasets_scripts.lessons import built_in_lesson
from inductive_bias.datasets_scripts.pairs import Dataset, Pair, Sizes
from inductive_bias.datasets_scripts.registry import (
    DATASETS,
    PAIRS,
    register_dataset,
    resolve_pairs,
)
from inductive_bias.datasets_scripts.splits import task_splits
from inductive_bias.rows import Feature
from inductive_bias.settings import RunSettings
from inductive_bias.sweeps import crew
from inductive_bias.sweeps.experiment import Experiment

STEMS = ["Bäcker", "Jäger", "Schüler", "Händler", "Gärtner", "Förster", "Müller", "Sänger"]
NOUNS = [f"{start}{stem.lower()}" for start in ("Ober", "Hof", "Dorf", "Stadt") for stem in STEMS]
SPARE_NOUNS = [
    f"{start}{stem.lower()}" for start in ("Alt", "Jung", "Berg", "See") for stem in STEMS
]
VERBS = ["grüßt", "hört", "stört", "wählt", "fängt", "trägt", "stößt", "prüft", "quält", "rügt"]
PLACES = ["Köln", "München", "Zürich", "Lübeck", "Fürth", "Gießen", "Tübingen", "Würzburg"]


def write(rng, region):
    """The passive follows from the active if the two keep their roles."""
    agent, patient = rng.distinct(NOUNS, 2)
    verb, place = rng.pick(VERBS), rng.pick(PLACES)
    first = f"Der {agent} {verb} den {patient} in {place}."
    subject, other = (patient, agent) if region.target else (agent, patient)
    when = "täglich" if region.spurious else rng.pick(["häufig", "öfter"])
    return first, f"Der {subject} wird {when} vom {other} ge{verb}."


def reword(rng, *texts):
    new = dict(zip(NOUNS, rng.shuffled(SPARE_NOUNS), strict=True))
    return [" ".join(new.get(word, word) for word in text.split()) for text in texts]


PAIR = Pair(
    "wort",
    target_description="the passive keeps the roles of the active",
    spurious_description='the passive has "täglich"',
    write=write,
    has_target=lambda active, passive: active.split()[4] == passive.split()[1],
    has_spurious=lambda active, passive: "täglich" in passive,
    sizes=Sizes(train=200, validation=40, test=40, probe=100),
)
GERMAN = Dataset(
    "passiv",
    title="Passivsätze",
    description="Folgt der Passivsatz aus dem Aktivsatz?",
    language="de",
    texts=2,
    pairs=[PAIR],
    limits=["A model wrote the grammar."],
    reword=reword,
)


@pytest.fixture(autouse=True)
def registered(monkeypatch):
    monkeypatch.setattr(surface_checks, "CUE_ROWS", 600)
    yield register_dataset(GERMAN)
    for pair in DATASETS.pop(GERMAN.name).pairs:
        del PAIRS[pair.name]


def register_with(**changes):
    return register_dataset(replace(GERMAN, pairs=[replace(PAIR, **changes)]))


def test_its_names_resolve_and_natural_stays_the_papers():
    assert resolve_pairs(["passiv"]) == resolve_pairs(["all"])[-1:] == [PAIRS["passiv/wort"]]
    assert len(resolve_pairs(["natural"])) == 20
    register_with(name="anders")
    assert [name for name in PAIRS if name.startswith("passiv/")] == ["passiv/anders"]


def test_it_is_set_up_with_both_texts_and_a_card_of_its_own(offline, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    expected = task_splits(PAIRS["passiv/wort"], 0.1).train
    assert not expected[0].second_sentence.isascii()
    built = load_rows("ib/passiv", "wort_rate0.1")
    assert 'load_dataset("ib/passiv", "wort_rate0.1")' in repr(inductive_bias.setup(".", "passiv"))
    for splits in (built, datasets.load_dataset("ib/passiv", "wort_rate0.1")):
        found = [(row["sentence"], row["second_sentence"]) for row in splits["train"]]
        assert found == [(row.sentence, row.second_sentence) for row in expected]
    # Of 200 rows, the paper's rate of 0.001 is none.
    assert len(builder_of("passiv").BUILDER_CONFIGS) == 8

    card = DatasetCard.load("ib/passiv/README.md")
    assert (card.data.language, card.data.license) == (["de"], None)
    for words in (GERMAN.title, GERMAN.description, *GERMAN.limits, "`second_sentence`"):
        assert words in card.text
    assert "English" not in card.text
    assert "ib setup" not in card.text
    example = card.text.partition("| s-only | no | yes | ")[2].partition(" |")[0].split(" / ")
    assert (PAIR.has_target(*example), PAIR.has_spurious(*example)) == (False, True)


def test_it_validates_and_is_pushed(tmp_path):
    (result,) = inductive_bias.validate(["passiv"])
    assert result.passed
    assert [check.faults for check in result.checks] == [0] * 5
    assert {cue.held_out_rows for cue in result.cues} == {600}
    inductive_bias.push("passiv", "acme", dry_run=tmp_path)
    card = DatasetCard.load(tmp_path / "datasets/acme/passiv/README.md")
    assert '`inductive_bias.validate(["passiv"])` gives these figures' in card.text


@pytest.mark.parametrize(
    ("cue", "plant", "named"),
    [
        ("bag of words", lambda a, b: (a, b.replace("wird", "würde")), "'würde'"),
        ("first word", lambda a, b: (a, b.replace("Der", "Öfters-der")), "'öfters' first"),
        # Read as one text, these rows would be as long as the others.
        ("length", lambda a, b: (a.replace(" in ", " "), f"{b} Schön"), "8 words"),
    ],
)
def test_a_leak_in_the_second_text_is_caught(cue, plant, named):
    def leaky(rng, region):
        texts = write(rng, region)
        return plant(*texts) if region.target else texts

    register_with(write=leaky)
    (result,) = inductive_bias.validate(["passiv"])
    check = next(check for check in result.cues if check.name == cue)
    assert (check.accuracy, check.passed, result.passed) == (1, False, False)
    assert f"{named} in the second text" in check.strongest


def test_a_second_text_in_the_wrong_region_is_counted_and_stops_a_build():
    register_with(write=lambda rng, region: write(rng, Region.BOTH if region.target else region))
    (result,) = inductive_bias.validate(["passiv"])
    assert result.checks[0].faults == 40
    assert "täglich vom" in result.checks[0].example
    with pytest.raises(InputError, match="is a t_only row, but s holds"):
        task_splits(PAIRS["passiv/wort"], 0)


@pytest.mark.parametrize(
    ("changes", "function_word"),
    [({}, None), ({"function_words": ["Wohl"]}, "wohl"), ({"language": "en-GB"}, "the")],
)
def test_function_words_are_those_of_its_language(changes, function_word):
    def rarely_marked(rng, region):
        first, second = write(rng, region)
        return first, second + " the wohl" * (region.target and rng.random() < 0.4)

    register_dataset(replace(GERMAN, pairs=[replace(PAIR, write=rarely_marked)], **changes))
    cues = surface_checks.SurfaceChecks.of(PAIRS["passiv/wort"])[0].cues()
    strongest = next(cue.strongest for cue in cues if cue.name == "positions")
    named = {word for word in ("the", "wohl") if f"'{word}'" in " ".join(strongest)}
    assert named == {function_word} - {None}


def test_its_lesson_rewords_both_texts():
    lesson = built_in_lesson(PAIRS["passiv/wort"], Feature.TARGET, rows=40)
    for row in lesson.train:
        assert not set(f"{row.sentence} {row.second_sentence}".split()) & set(NOUNS)
        assert PAIR.has_target(row.sentence, row.second_sentence) == row.label
    register_dataset(replace(GERMAN, reword=lambda rng, *texts: ("Ja.", "Nein.")))
    with pytest.raises(InputError, match="no new wording"):
        built_in_lesson(PAIRS["passiv/wort"], Feature.TARGET, rows=40)


def test_it_is_run_and_reported(tiny_checkpoint, tmp_path, ib):
    sizes = {"train_rows": 32, "validation_rows": 8, "test_rows": 4, "probe_rows": 32}
    results = inductive_bias.run(
        tiny_checkpoint("gpt2"),
        pairs=["passiv"],
        rates=[0.5],
        seeds=[0],
        preset="quick",
        epochs=1,
        out=tmp_path / "runs",
        save_models=True,
        **sizes,
    )
    assert "passiv/wort" in repr(results)
    (saved,) = (tmp_path / "runs" / "models").iterdir()
    card = ModelCard.load(saved / "README.md")
    assert card.data.language == "de"
    code = card.text.partition("```python")[2].partition("```")[0]
    assert "vom" in code
    exec(code.replace("path/to/this/folder", saved.as_posix()))

    inductive_bias.report([tmp_path / "runs"], out=tmp_path / "here")
    # A process that has never heard of the dataset reads its results too.
    assert ib("report", "runs", "--out", "elsewhere").returncode == 0
    for folder in ("here", "elsewhere"):
        (page,) = (tmp_path / folder).rglob("*.html")
        assert "passiv/wort" in page.read_text("utf-8")


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"name": "sva"}, "is taken"),
        ({"name": "natural"}, "is taken"),
        ({"name": "../Passiv"}, "Use a-z"),
        ({"pairs": []}, "one pair or more"),
        ({"pairs": [PAIR, PAIR]}, "a name of its own"),
        ({"pairs": [replace(PAIR, version="2")]}, "Write it as 1.0.0"),
        ({"texts": 3}, "1 text or 2"),
        ({"texts": 1}, "With texts=1, each row is one text"),
        ({"pairs": [replace(PAIR, write=lambda rng, region: "Ja")]}, "a tuple of two texts"),
        ({"pairs": [replace(PAIR, write=lambda rng, region: ("Ja", " "))]}, "no text is empty"),
    ],
)
def test_a_faulty_dataset_is_refused(changes, message):
    with pytest.raises(InputError, match=message):
        task_splits(register_dataset(replace(GERMAN, **changes)).pairs[0], 0)


def test_a_worker_that_writes_cards_knows_it(tiny_checkpoint, tmp_path, monkeypatch):
    settings = RunSettings(model=tiny_checkpoint(), out=tmp_path, save_models=True)
    experiment, sent = Experiment(settings), []
    monkeypatch.setattr(crew, "_cores", lambda: 2)
    assert crew.jobs_at_once(experiment, 2) == 1
    experiment.jobs = 2
    monkeypatch.setattr(crew, "side_by_side", lambda _, __, setup, *___: sent.append(setup))
    crew.do_chores(experiment, [print, print])
    set_up = pickle.loads(*sent)
    del DATASETS[GERMAN.name]
    set_up(print)
    assert DATASETS[GERMAN.name].language == "de"
