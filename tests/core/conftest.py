import pytest


@pytest.fixture
def easy_pair(tmp_path):
    words = {"both": "good yes", "neither": "bad no", "s_only": "bad yes", "t_only": "good no"}
    lines = [
        f"{cue} {' '.join(f'{number:03}')},{region}"
        for region, cue in words.items()
        for number in range(400)
    ]
    path = tmp_path / "easy.csv"
    path.write_text("\n".join(["sentence,region", *lines]))
    return path
