"""Tables through the command: formats, pass-through, streaming and sampling."""

import csv
import gzip
import io
import json
import subprocess

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.feather
import pyarrow.parquet as pq
import pytest

from command import refusal, winze
from generated import loans

pytestmark = pytest.mark.usefixtures("in_empty_folder")

ODD_CELLS = ["007", " padded ", "1.50", "NA", "=1+1", 'say "x"', "two\nlines", "a,b", "", "1e3"]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """Holds loans.csv, and the recipe and model that come of it."""
    path = tmp_path_factory.mktemp("files")
    loans().to_csv(path / "loans.csv", index=False)
    winze("discover", path / "loans.csv", "--target", "default", "-o", path / "recipe.json")
    winze("train", path / "loans.csv", "--target", "default", "--n-estimators", 10, "-o", path / "model.json")
    return path


def csv_frame(text):
    return pd.read_csv(io.StringIO(text), dtype=str)


def write_parts(frame, path):
    path.mkdir()
    (path / "_SUCCESS").touch()
    for number, rows in enumerate(np.array_split(np.arange(len(frame)), 12)):
        columns = frame.columns[:: -1 if number % 2 else 1]
        frame.iloc[rows][columns].to_parquet(path / f"part-{number}.parquet", index=False)


def write_european(frame, path):
    table = frame.rename(columns={"default": " default "}).assign(**{"": ""})
    text = table.to_csv(index=False, sep=";", decimal=",", na_rep="n/a", lineterminator="\r\n")
    path.write_text(f"Kredite für 2024\r\n\r\n{text};;;;\r\n", "utf-8-sig", newline="")


WRITERS = {
    "t.tsv": lambda frame, path: frame.to_csv(path, index=False, sep="\t"),
    "t.csv.gz": lambda frame, path: frame.to_csv(path, index=False, quoting=csv.QUOTE_ALL),
    "t.parquet": lambda frame, path: frame.astype({"region": "category"}).to_parquet(path, row_group_size=100),
    "t.feather": lambda frame, path: pyarrow.feather.write_feather(frame, path, chunksize=100),
    "parts": write_parts,
    "european.csv": write_european,
}


@pytest.mark.parametrize("name", WRITERS)
def test_every_format_gives_the_same_results(folder, tmp_path, name):
    WRITERS[name](loans(), tmp_path / name)
    done = winze("discover", name, "--target", "DEFAULT", "-o", "recipe.json")
    assert done.stderr.startswith(f"Read {name}: ")
    assert (tmp_path / "recipe.json").read_bytes() == (folder / "recipe.json").read_bytes()
    for command in ("predict", "evaluate"):
        clean = winze(command, folder / "model.json", folder / "loans.csv").stdout
        assert winze(command, folder / "model.json", name).stdout == clean


@pytest.mark.parametrize("name", ["t.csv.gz", "t.parquet"])
@pytest.mark.parametrize("output", ["out.csv", "out.parquet"])
def test_standard_input_reads_like_a_file(folder, tmp_path, name, output):
    WRITERS[name](loans(), tmp_path / name)
    winze("transform", folder / "recipe.json", name, "-o", "file_" + output)
    command = ["winze", "transform", folder / "recipe.json", "-", "-o", output]
    subprocess.run(command, input=(tmp_path / name).read_bytes(), check=True)
    assert (tmp_path / output).read_bytes() == (tmp_path / f"file_{output}").read_bytes()


def test_select_reads_a_pipe_twice(folder):
    text = (folder / "loans.csv").read_text()
    winze("select", "-", "--target", "default", "-o", "kept.csv", input=text)
    kept = pd.read_csv("kept.csv")
    pd.testing.assert_frame_equal(kept, pd.read_csv(folder / "loans.csv")[kept.columns])


@pytest.mark.parametrize("output", ["out.csv", "out.tsv.gz"])
def test_input_cells_pass_through_as_they_were(folder, output):
    rows = [["income", "note", "region", "debt", "age"], *(["2.50", cell, "NA", " 1", "?"] for cell in ODD_CELLS)]
    with open("new.csv", "w", newline="") as file:
        csv.writer(file).writerows(rows)
    winze("transform", folder / "recipe.json", "new.csv", "-o", output)
    with (gzip.open if output.endswith(".gz") else open)(output, "rt", newline="") as file:
        written = list(csv.reader(file, delimiter="," if output == "out.csv" else "\t"))
    assert [row[:5] for row in written] == rows
    assert len(written[0]) > 5


def test_text_is_stored_in_parquet_by_the_whole_column(folder):
    rows = 300_000  # more than one block
    frame = loans(rows).assign(zip="123", id=2**62 + 1, late="1", flag="TRUE", long="1" * 25)
    frame.loc[rows - 1, ["zip", "late", "flag"]] = ["007", "1.5", "NA"]
    frame.to_csv("new.csv", index=False)
    for threads in (1, 7):
        winze("transform", folder / "recipe.json", "new.csv", "-o", f"{threads}.parquet", "--threads", threads)
    table = pq.read_table("1.parquet")
    assert table.equals(pq.read_table("7.parquet"))
    last = table.select(["zip", "id", "late", "flag", "long"]).slice(rows - 1).to_pylist()
    assert last == [{"zip": "007", "id": 2**62 + 1, "late": 1.5, "flag": None, "long": "1" * 25}]
    assert table["flag"].type == pa.bool_()
    assert np.array_equal(table["debt"], frame["debt"])

    frame.tail(1).to_csv("one.csv", index=False)
    alone = csv_frame(winze("transform", folder / "recipe.json", "one.csv").stdout)
    new = table.column_names[frame.shape[1] :]
    assert np.array_equal(alone[new].map(float), table.select(new).slice(rows - 1).to_pandas(), equal_nan=True)


def test_parquet_columns_keep_their_types(folder):
    table = pa.Table.from_pandas(loans(3)).replace_schema_metadata()
    for name, values in {
        "id": pa.array([2**62 + 1, None, 3]),
        "tags": pa.array([["a"], [], None]),
        "point": pa.array([{"x": 1, "y": 2}] * 3),
        "at": pa.array([1, 2, 3], pa.timestamp("ns", "Europe/Paris")),
    }.items():
        table = table.add_column(0, name, values)
    pq.write_table(table, "new.parquet")
    winze("transform", folder / "recipe.json", "new.parquet", "-o", "out.parquet")
    assert pq.read_table("out.parquet").select(table.column_names).equals(pq.read_table("new.parquet"))
    kept = winze("predict", folder / "model.json", "new.parquet", "--keep", "id").stdout
    assert kept.splitlines()[1].startswith(f"{2**62 + 1},")
    assert '"tags" is of the type list' in refusal("predict", folder / "model.json", "new.parquet", "--keep", "tags")


def test_folder_names_become_columns(folder):
    frame = loans().assign(year=lambda frame: 2020 + frame.index % 2)
    frame.to_parquet("parts", partition_cols=["year", "region"])
    winze("transform", folder / "recipe.json", "parts", "-o", "out.parquet")
    written = pd.read_parquet("out.parquet")[frame.columns].sort_values(["debt", "income"], ignore_index=True)
    pd.testing.assert_frame_equal(written, frame.sort_values(["debt", "income"], ignore_index=True))


@pytest.mark.parametrize("name", ["none.csv", "none.parquet"])
def test_no_rows_give_only_a_header(folder, name):
    loans().head(0).to_csv("none.csv", index=False)
    loans().head(0).to_parquet("none.parquet")
    assert winze("transform", folder / "recipe.json", name).stdout.count("\n") == 1
    winze("predict", folder / "model.json", name, "--keep", "age", "-o", "out.parquet")
    assert pd.read_parquet("out.parquet").shape == (0, 4)


def test_composed_text_starts_no_formula():
    frame = loans().rename(columns={"debt": "=debt", "income": "@income"})
    frame.assign(default=frame["default"].map({"yes": "=1+1", "no": "-1"})).to_csv("t.csv", index=False)
    winze("discover", "t.csv", "--target", "default", "-o", "recipe.json")
    winze("train", "t.csv", "--target", "default", "--learner", "tree", "-o", "model.json")
    new_names = next(csv.reader(io.StringIO(winze("transform", "recipe.json", "t.csv").stdout)))[frame.shape[1] :]
    assert new_names
    cells = {cell for row in csv.reader(io.StringIO(winze("predict", "model.json", "t.csv").stdout)) for cell in row}
    assert "'=1+1" in cells
    assert {cell for cell in [*new_names, *cells] if cell[0] in "=+-@"} == {"-1"}


def test_the_order_of_dates_is_saved_with_the_model():
    days = pd.date_range("2023-01-01", periods=365)
    pd.DataFrame({"day": days.strftime("%d/%m/%Y"), "y": days.day_of_year}).to_csv("t.csv", index=False)
    winze("train", "t.csv", "--target", "y", "--learner", "linear", "-o", "model.json")
    done = winze("predict", "model.json", "-", input="day\n01/12/2023\n")
    assert '"day" is day/month/year' in done.stderr
    assert done.stdout == winze("predict", "model.json", "-", input="day\n2023-12-01\n").stdout


def test_missing_codes_are_saved_with_the_recipe():
    frame = loans()
    frame.loc[::50, "debt"] = -200
    frame.to_csv("t.csv", index=False)
    winze("discover", "t.csv", "--target", "default", "--missing", "-200", "-o", "recipe.json")
    written = csv_frame(winze("transform", "recipe.json", "t.csv").stdout)
    assert written["debt"][0] == "-200.0"
    assert written.iloc[:, frame.shape[1]].isna().equals(frame["debt"] == -200)


def test_a_sample_is_stated_and_is_not_the_first_rows():
    frame = loans(6000).sort_values("default")
    frame.to_csv("t.csv", index=False)
    frame.to_parquet("t.parquet", index=False, row_group_size=500)
    runs = [
        winze("rank", name, "--target", "default", "--sample-rows", 1000, "--threads", threads, "--json")
        for name, threads in [("t.csv", 1), ("t.parquet", 7)]
    ]
    assert "a uniform sample of 1,000 of the 6,000 rows" in runs[0].stderr
    assert "classification (2 classes)" in runs[0].stderr
    assert json.loads(runs[0].stdout) == json.loads(runs[1].stdout)


def test_rows_without_a_target_are_counted_and_quiet_says_nothing():
    frame = loans()
    frame.loc[:6, "default"] = None
    frame.to_csv("t.csv", index=False, encoding="utf-16")
    command = ["rank", "t.csv", "--target", "default", "--encoding", "utf-16", "--missing", "-200"]
    assert 'Left out 7 rows with no value of "default"' in winze(*command).stderr
    assert winze(*command, "--quiet").stderr == ""


@pytest.mark.parametrize("output", ["out.csv", "out.tsv"])
def test_copied_cells_survive_many_blocks_with_irregular_rows_among_them(folder, tmp_path, output):
    header, *rows = loans().to_csv(index=False).splitlines()
    notes = {'"a,""b""\r\nc"': 'a,"b"\r\nc', '"quoted"': "quoted", "x" * 200: "x" * 200, "": ""}
    written, meant = list(notes) * 40_000, list(notes.values()) * 40_000
    for at, cell, content in ((50_000, '5" pipe', '5" pipe'), (100_000, ' "padded"', "padded")):
        written[at], meant[at] = cell, content
    lines = [f"{rows[i % len(rows)]},{note}" for i, note in enumerate(written)]
    lines[70_000] += "\r\n"
    (tmp_path / "t.csv").write_text("\r\n".join([f"{header},note", *lines]), newline="")
    winze("transform", folder / "recipe.json", "t.csv", "-o", output, "--threads", 3)
    got = pd.read_csv(output, sep="\t" if output == "out.tsv" else ",", dtype=str, na_filter=False)
    assert got.pop("note").tolist() == meant
    winze("transform", folder / "recipe.json", folder / "loans.csv", "-o", "clean.csv")
    clean = pd.read_csv("clean.csv", dtype=str, na_filter=False)
    assert np.array_equal(got, clean.iloc[np.arange(len(meant)) % len(rows)])
