"""Fixtures that several files share."""

import pytest


@pytest.fixture
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="module", params=["duckdb", "sqlite", "postgresql", "c"])
def engine(request):
    """Something that runs exported code. Only the tests that ask for one need the databases' drivers."""
    from engines import C, DuckDB, SQLite, postgresql

    if request.param == "postgresql":
        with postgresql() as server:
            yield server
    else:
        yield {"duckdb": DuckDB, "sqlite": SQLite, "c": C}[request.param]()
