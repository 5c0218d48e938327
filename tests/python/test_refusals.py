"""Bad input, limits and failures to write: one clear message, and no file harmed."""

import contextlib
import gzip
import lzma
import os
import pty
import resource
import signal
import subprocess
import zipfile
from pathlib import Path

import pytest

from command import refusal, winze
from generated import loans

CSV = loans().to_csv(index=False)
HEADER, ROWS = CSV.split("\n", 1)
DISCOVER = ["discover", "t.csv", "--target", "default"]


@pytest.fixture(scope="module")
def recipe(tmp_path_factory):
    path = tmp_path_factory.mktemp("refusals") / "recipe.json"
    winze("discover", "-", "--target", "default", "-o", path, input=CSV)
    return path


@pytest.fixture(autouse=True)
def files(in_empty_folder):
    Path("t.csv").write_text(CSV)
    Path("old.csv").write_text("old")


def assert_nothing_changed():
    assert sorted(os.listdir()) == ["old.csv", "t.csv"]
    assert Path("old.csv").read_text() == "old"


def limit(kind, amount):
    return lambda: resource.setrlimit(kind, (amount, amount))


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["discover", "absent.csv", "--target", "y"], 'cannot read "absent.csv": No such file'),
        (["discover", "t.csv", "--target", "defualt"], 'no column "defualt"; did you mean "default"?'),
        (["discover", "t.csv"], "--target is required"),
        (["discover", ".", "--target", "y"], "no .parquet files"),
        (["discovr", "t.csv"], 'did you mean "discover"?'),
        ([*DISCOVER, "--sed", "1"], 'no flag --sed; did you mean "--seed"?'),
        ([*DISCOVER, "more.csv"], 'unexpected argument "more.csv"'),
        ([*DISCOVER, "--threads", "many"], "--threads must be an integer"),
        ([*DISCOVER, "--drop", "agee"], 'did you mean "age"?'),
        ([*DISCOVER, "--weights", "region"], '"region" must hold numbers'),
        ([*DISCOVER, "--groups", "default"], "--groups names the target"),
        ([*DISCOVER, "--task", "regression"], "cannot be regression"),
        ([*DISCOVER, "--encoding", "martian"], '--encoding "martian" is not known'),
        ([*DISCOVER, "--header-row", "9999"], "--header-row is 9999"),
        ([*DISCOVER, "--report", "./old.csv"], "name the same file"),
        (["transform", "t.csv", "t.csv"], "t.csv"),
        ([*DISCOVER, "--drop", "aeg"], 'did you mean "age"?'),
        ([*DISCOVER, "--drop", "fee"], 'no column "fee"; it has "debt"'),
        (["train", "t.csv", "--learner", "tree", "--ccp-folds", "3"], "--ccp-folds needs --ccp-alpha cv"),
        (["train", "t.csv", "--no-early-stopping", "--n-iter-no-change", "3"], "need early stopping"),
        (["select", "t.csv", "--target", "default", "--metric", "f1"], "--metric does not apply to --method auto"),
        (["select", "t.csv", "--target", "default", "--method", "f", "--bins", "4"], "--bins does not apply"),
    ],
)
def test_bad_usage(words, message):
    assert message in refusal(*words, "-o", "old.csv")
    assert_nothing_changed()


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "the file is empty"),
        (b"a,default\n", "a header but no rows"),
        (b"a,default\n1,0\n2,1\n", "rows"),
        (b"default\n1\n0\n", "no column to learn from"),
        (b"a,a,default\n1,2,0\n2,3,1\n", 'two columns are named "a"'),
        (CSV.replace("yes", "no").encode(), '"default" is constant'),
        (CSV.encode() + b"1,2\n", "line 602 has 2 cells, but the header on line 1 has 5"),
        (CSV.encode("cp1252"), "--encoding"),
        (CSV.encode("utf-16"), "--encoding"),
        (lzma.compress(CSV.encode()), "xz is not read"),
        (gzip.compress(CSV.encode())[:-20], "damaged"),
        (loans().to_parquet()[:-20], "damaged"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_tables(content, message):
    Path("t.csv").write_bytes(content)
    assert message in refusal(*DISCOVER, "-o", "old.csv")
    assert_nothing_changed()


def test_a_workbook_is_told_how_to_save():
    with zipfile.ZipFile("t.xlsx", "w") as workbook:
        workbook.writestr("xl/workbook.xml", "")
    assert "Save As" in refusal("discover", "t.xlsx", "--target", "y")


def test_a_files_text_cannot_steer_the_terminal():
    Path("t.csv").write_text("\x1b[2Jx,b\n1,2\n")
    assert "\x1b" not in refusal(*DISCOVER)
    loans().rename(columns={"debt": "\x1b[2Jdebt"}).to_csv("t.csv", index=False)
    found = winze(*DISCOVER).stdout
    assert "\x1b" not in found and "\\x1b[2Jdebt" in found


def test_a_fault_far_down_leaves_no_partial_output(recipe):
    Path("t.csv").write_text(CSV + ROWS * 600 + "much,1,2,NA,no\n")
    assert f'"much" on line {601 * 600 + 2}' in refusal("transform", recipe, "t.csv", "-o", "old.csv")
    assert_nothing_changed()


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: "default" + ",x" * 3_000_000 + "\n", "the limit is 200,000"),
        (lambda: "a,default\n" + "x" * (2 << 20) + ",1\n", "line 2 has 2,097,152 bytes; the limit is 1,048,576"),
        (lambda: 'a,default\n1,2\n"' + "x\n" * (100 << 20), "is a quote left open?"),
        (lambda: "x" * (100 << 20), "line 1 is longer than the limit"),
        (lambda: "a,default\n" + "".join(f"1,c{i}\n" for i in range(5000)), "more than 2000 classes"),
    ],
    ids=["columns", "field", "row", "header", "classes"],
)
def test_limits_are_refused_under_a_memory_cap(make, message):
    Path("t.csv").write_bytes(gzip.compress(make().encode(), 1))
    assert message in refusal(*DISCOVER, "--threads", 2, preexec_fn=limit(resource.RLIMIT_DATA, 400 << 20))


def test_a_stream_larger_than_the_memory_cap_goes_through(recipe):
    member = gzip.compress(ROWS.replace("\n", f",{'x' * 2000}\n").encode())  # 1.2 MB unpacked
    Path("t.csv").write_bytes(gzip.compress(f"{HEADER},note\n".encode()) + member * 400)
    cap = limit(resource.RLIMIT_DATA, 300 << 20)
    done = winze("transform", recipe, "t.csv", "-o", os.devnull, "--threads", 2, preexec_fn=cap)
    assert "240,000 rows" in done.stderr
    done = winze("rank", "t.csv", "--target", "default", "--sample-rows", 5000, "--threads", 2, preexec_fn=cap)
    assert "5,000 of the 240,000 rows" in done.stderr


def test_an_output_may_not_be_an_input(recipe):
    assert "is also an input" in refusal("transform", recipe, "t.csv", "-o", "./t.csv")
    assert "is also an input" in refusal("transform", recipe, "t.csv", "-o", recipe)
    with open("t.csv") as table:
        assert "is also an input" in refusal("discover", "-", "--target", "default", "--report", "t.csv", stdin=table)
    with open("t.csv", "a") as table:
        done = subprocess.run(["winze", "transform", recipe, "t.csv"], stdout=table, check=False)
    assert done.returncode == 2
    assert Path("t.csv").read_text() == CSV


def test_a_bad_output_is_refused_before_the_data_is_read(recipe):
    assert 'cannot write "absent/r.json"' in refusal("discover", "absent.csv", "--target", "y", "-o", "absent/r.json")
    assert "end its name with .csv" in refusal("transform", recipe, "t.csv", "-o", "out.xlsx")
    assert_nothing_changed()


def test_an_unwritable_folder(tmp_path):
    # Permissions bind root only once it gives up the right to pass them.
    as_user = ["setpriv", "--bounding-set=-dac_override"] if os.geteuid() == 0 else []
    tmp_path.chmod(0o555)
    done = subprocess.run([*as_user, "winze", *DISCOVER, "-o", "old.csv"], capture_output=True, text=True, check=False)
    tmp_path.chmod(0o755)
    assert (done.returncode, done.stderr) == (2, 'winze: cannot write "old.csv": Permission denied\n')
    assert_nothing_changed()


@pytest.mark.parametrize("output", ["old.csv", "new.parquet"])
def test_a_full_disk(recipe, output):
    full = limit(resource.RLIMIT_FSIZE, 1000)
    assert f'cannot write "{output}"' in refusal("transform", recipe, "t.csv", "-o", output, preexec_fn=full)
    assert_nothing_changed()


@pytest.mark.parametrize("command", ["discover", "train", "select"])
def test_a_report_that_cannot_be_written_leaves_no_other_output(command):
    assert "/dev/full" in refusal(command, "t.csv", "--target", "default", "-o", "old.csv", "--report", "/dev/full")
    assert_nothing_changed()


@pytest.mark.parametrize("output", ["old.csv", "new.parquet"])
def test_shap_values_are_not_left_behind_by_a_run_that_fails(tmp_path_factory, output):
    model = tmp_path_factory.mktemp("shap") / "model.json"
    winze("train", "t.csv", "--target", "default", "--learner", "tree", "-o", model)
    flags = ["--method", "shap", "-o", output]
    assert "/dev/full" in refusal("explain", model, "t.csv", *flags, "--report", "/dev/full")
    assert "no rows" in refusal("explain", model, "-", *flags, input=HEADER + "\n")
    assert_nothing_changed()
    winze("explain", model, "t.csv", *flags, "--report", "page.html")
    assert Path(output).stat().st_size > len("old") and "SHAP" in Path("page.html").read_text()


def test_a_result_that_cannot_be_printed_is_a_failure(recipe):
    with open("/dev/full", "w") as full:
        done = subprocess.run(["winze", "show", recipe], stdout=full, stderr=subprocess.PIPE, text=True, check=False)
    assert done.returncode == 2 and "No space left" in done.stderr


def test_a_closed_pipe_ends_the_run_quietly(recipe):
    reading, writing = os.pipe()
    os.close(reading)
    done = subprocess.run(["winze", "transform", recipe, "t.csv"], stdout=writing, stderr=subprocess.PIPE, check=False)
    os.close(writing)
    assert (done.returncode, done.stderr) == (128 + signal.SIGPIPE, b"")


@pytest.mark.parametrize(("sent", "status"), [(signal.SIGINT, 130), (signal.SIGTERM, 143), (signal.SIGKILL, -9)])
def test_a_signal_in_mid_write(recipe, sent, status):
    with subprocess.Popen(["winze", "transform", recipe, "-", "-o", "old.csv"], stdin=subprocess.PIPE) as run:
        # The pipe takes the second block only once the first has been written; the run then waits for more.
        run.stdin.write((CSV + ROWS * 700).encode())
        run.stdin.flush()
        run.send_signal(sent)
        assert run.wait(timeout=10) == status
    assert_nothing_changed()


def test_a_terminal_shows_progress_and_ctrl_c_stops_the_work():
    loans(100_000).to_csv("t.csv", index=False)
    screen, terminal = pty.openpty()
    command = ["winze", "train", "t.csv", "--target", "age", "--n-estimators", "100000", "--no-early-stopping"]
    with subprocess.Popen([*command, "-o", "old.csv"], stderr=terminal) as run:
        os.close(terminal)
        shown = b""
        with contextlib.suppress(OSError):
            while b"% " not in shown.partition(b"The task is")[2]:
                shown += os.read(screen, 4096)
        run.send_signal(signal.SIGINT)
        assert run.wait(timeout=10) == 130
    os.close(screen)
    assert_nothing_changed()


def test_help_gives_each_learners_meaning_of_a_flag():
    text = " ".join(winze("train", "--help").stdout.split())
    assert "[adaboost] Multiplies each tree's vote. Default: 1. [boosting] Share of each tree's step" in text


def test_help_has_examples_for_every_command():
    overview = winze("--help").stdout
    for line in overview.split("Commands:\n")[1].split("\n\n")[0].splitlines():
        name = line.split()[0]
        assert f"Examples:\n  winze {name} " in winze(name, "--help").stdout
