"""Runs exported code on a pandas frame in DuckDB, SQLite, PostgreSQL and a C compiler.

Each engine's `run(estimator, frame, **options)` gives a frame. Nullable dtypes hold NULL; a NumPy float's NaN goes in
as NaN wherever the engine can hold one.
"""

import contextlib
import ctypes
import os
import pwd
import shutil
import sqlite3
import subprocess
import tempfile
from pathlib import Path

import duckdb
import numpy as np
import pandas as pd
import psycopg
import pyarrow as pa
import pytest


def quoted(name):
    return '"' + name.replace('"', '""') + '"'


def rows_of(frame):
    columns = [
        frame[name].tolist()
        if frame[name].dtype == float
        else [None if pd.isna(v) else v for v in frame[name].tolist()]
        for name in frame
    ]
    return list(zip(*columns, strict=True))


class Database:
    def run(self, estimator, frame, table="data", **options):
        self.connection.execute(f"DROP TABLE IF EXISTS {quoted(table)}")
        self.load(quoted(table), frame)
        return self.ask(estimator.to_sql(table, self.dialect, **options))

    def ask(self, query):
        cursor = self.connection.execute(query)
        return pd.DataFrame(cursor.fetchall(), columns=[column[0] for column in cursor.description])

    def create(self, table, frame, types):
        columns = ", ".join(f"{quoted(name)} {types.get(frame[name].dtype.kind, 'text')}" for name in frame)
        self.connection.execute(f"CREATE TABLE {table} ({columns})")


class DuckDB(Database):
    dialect = "duckdb"

    def __init__(self):
        self.connection = duckdb.connect(config={"autoinstall_known_extensions": False})

    def load(self, table, frame):
        columns = {name: pa.array(frame[name], from_pandas=frame[name].dtype != float) for name in frame}
        self.connection.register("given", pa.table(columns))
        self.connection.execute(f"CREATE TABLE {table} AS SELECT * FROM given")


class SQLite(Database):
    dialect = "sqlite"

    def __init__(self):
        self.connection = sqlite3.connect(":memory:")

    def load(self, table, frame):
        self.create(table, frame, {"f": "real", "i": "integer", "b": "integer"})
        rows = [[v.isoformat(" ") if isinstance(v, pd.Timestamp) else v for v in row] for row in rows_of(frame)]
        self.connection.executemany(f"INSERT INTO {table} VALUES ({', '.join('?' * frame.shape[1])})", rows)


class PostgreSQL(Database):
    dialect = "postgresql"

    def __init__(self, connection):
        self.connection = connection

    def load(self, table, frame):
        zoned = any(getattr(dtype, "tz", None) for dtype in frame.dtypes)
        self.create(
            table, frame, {"f": "float8", "i": "int8", "b": "bool", "M": "timestamptz" if zoned else "timestamp"}
        )
        with self.connection.cursor().copy(f"COPY {table} FROM STDIN") as copy:
            for row in rows_of(frame):
                copy.write_row(row)


@contextlib.contextmanager
def postgresql():
    """A server of its own, which listens only on a socket in a private folder."""
    found = shutil.which("initdb") or max(Path("/usr/lib/postgresql").glob("*/bin/initdb"), default=None)
    if found is None:
        pytest.skip("needs PostgreSQL's server")
    programs = Path(found).resolve().parent
    with tempfile.TemporaryDirectory() as folder:
        owner = {}
        if os.geteuid() == 0:  # the server refuses to run as root
            nobody = pwd.getpwnam("nobody")
            owner = {"user": nobody.pw_uid, "group": nobody.pw_gid, "extra_groups": []}
            os.chown(folder, nobody.pw_uid, nobody.pw_gid)

        def call(program, *arguments):
            command = [programs / program, "--pgdata", f"{folder}/data", *arguments]
            subprocess.run(command, check=True, cwd=folder, stdout=subprocess.DEVNULL, **owner)

        call("initdb", "--username=winze", "--auth=trust", "--encoding=UTF8", "--no-locale", "--no-sync")
        settings = f"-k {folder} -p 5432 -c listen_addresses= -c fsync=off -c TimeZone=Asia/Kolkata"
        call("pg_ctl", "--options", settings, "--log", f"{folder}/log", "--wait", "start")
        try:
            with psycopg.connect(
                host=folder, port=5432, user="winze", dbname="postgres", autocommit=True
            ) as connection:
                yield PostgreSQL(connection)
        finally:
            call("pg_ctl", "--mode=immediate", "stop")


class C:
    dialect = "c"

    def run(self, estimator, frame, compiler="cc"):
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, "code.c").write_text(estimator.to_c(), "ascii")
            flags = ["-std=c99", "-O2", "-march=native", "-Wall", "-Wextra", "-pedantic", "-Werror", "-shared", "-fPIC"]
            # The loader knows a library by its path, so that must differ each time.
            subprocess.run([compiler, *flags, "code.c", "-o", "code.so", "-lm"], check=True, cwd=folder)
            library = ctypes.CDLL(f"{folder}/code.so")

        def names(symbol, count):
            size = ctypes.c_int.in_dll(library, f"winze_{count}_count").value
            return [text.decode() for text in (ctypes.c_char_p * size).in_dll(library, f"winze_{symbol}")]

        inputs, outputs = names("input_names", "input"), names("output_names", "output")
        numbers = np.zeros((len(frame), len(inputs)))
        texts = [(ctypes.c_char_p * len(inputs))() for _ in range(len(frame))]
        for j, (name, kind) in enumerate(zip(inputs, names("input_types", "input"), strict=True)):
            if kind == "category":
                for row, value in zip(texts, frame[name], strict=True):
                    row[j] = None if pd.isna(value) else str(value).encode()
            elif kind == "date":
                numbers[:, j] = [np.nan if pd.isna(value) else value.timestamp() for value in frame[name]]
            else:
                numbers[:, j] = frame[name].to_numpy(float, na_value=np.nan)
        function = library.winze_predict if hasattr(estimator, "predict") else library.winze_transform
        out = np.empty((len(frame), len(outputs)))
        returned = [function(numbers[i].ctypes, texts[i], out[i].ctypes) for i in range(len(frame))]
        result = pd.DataFrame(out, columns=outputs)
        if hasattr(estimator, "classes_"):
            result = result.add_prefix("probability_")
            result.insert(0, "prediction", estimator.classes_[returned])
        return result
