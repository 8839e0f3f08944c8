import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=[HealthCheck.too_slow]
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def widget_errors(caplog):
    """Fail on an exception in a widget's callback, which is otherwise only logged. Clear it to expect one."""
    yield caplog
    errors = [record for record in caplog.get_records("call") if record.exc_info]
    if errors:
        raise errors[0].exc_info[1]
