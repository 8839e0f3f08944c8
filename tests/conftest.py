import pytest
from hypothesis import HealthCheck, settings

from knnlib.widgets.explorer import shelf

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=[HealthCheck.too_slow]
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def edits_in_a_temporary_folder(tmp_path, monkeypatch):
    monkeypatch.setattr(shelf, "FOLDER", tmp_path / "explorer-edits")


@pytest.fixture(autouse=True)
def widget_errors(caplog):
    """Fail on an exception in a widget's callback, which is otherwise only logged. Clear it to expect one."""
    yield caplog
    errors = [record for record in caplog.get_records("call") if record.exc_info]
    if errors:
        raise errors[0].exc_info[1]
