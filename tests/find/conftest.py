import pytest

from tests.find.references import TABLE


@pytest.fixture
def relay_rule(tmp_path, monkeypatch):
    (tmp_path / "Relay.rule").write_text(TABLE)
    monkeypatch.setenv("LIFEPLUS_RULES", str(tmp_path))
