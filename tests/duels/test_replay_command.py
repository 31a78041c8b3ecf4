import json
import re
import subprocess
from contextlib import suppress

import pytest
from django.core.management import call_command

from duels.rules.record import MAX_BYTES
from tests.rules.test_record import ENCODINGS
from tests.support.downloads import download_of, with_duels
from tests.support.duels import EXAMPLE, EXAMPLE_PATH
from tests.support.server import MANAGE, environment, manage

LINE = json.dumps(EXAMPLE)


@pytest.fixture
def run(tmp_path, capsys):
    """Gives the host of each record that was reported, and the complaints."""

    def run(content, command="replay"):
        path = tmp_path / "duels"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        with suppress(SystemExit):
            call_command(command, str(path), "--json")
        out, err = capsys.readouterr()
        hosts = [json.loads(line)["seats"][0]["player"] for line in out.splitlines()]
        return hosts, err.replace(str(path), "FILE").splitlines()

    return run


@pytest.mark.server
def test_the_cards_are_printed():
    done = manage("replay", EXAMPLE_PATH)
    assert done.returncode == 0
    assert re.search(r"yatzy +\*50 +\*50\n.*\ntotal +328 +300", done.stdout)


@pytest.mark.server
def test_good_records_are_reported_beside_bad_ones(tmp_path):
    bad = tmp_path / "bad.json"
    bad.write_text(EXAMPLE_PATH.read_text().replace("uno", "\\u001b[2J").replace("328", "1"))
    done = manage("replay", bad, tmp_path / "missing.json", tmp_path, EXAMPLE_PATH, "--json")
    assert json.loads(done.stdout) == {"seats": [{"player": "uno", "total": 328}, {"player": "dos", "total": 300}]}
    assert (done.returncode, len(done.stderr.splitlines())) == (1, 3)
    assert "seat 1" in done.stderr
    assert "\x1b" not in done.stderr


@pytest.mark.parametrize("command", ["replay", "review"])
def test_a_saved_stream_gets_a_result_for_each_line(run, command):
    assert run(f"{LINE}\n\n{LINE.replace('uno', 'otro')}\n", command) == (["uno", "otro"], [])


@pytest.mark.parametrize(("encoding", "mark"), ENCODINGS)
def test_a_name_survives_every_encoding_even_after_a_megabyte_without_accents(run, encoding, mark):
    padded = json.dumps(EXAMPLE | {"note": "x" * (MAX_BYTES // 3)})
    text = "\r\n".join([*[padded] * 4, LINE.replace("uno", "Ñandú")])
    assert run((mark + text).encode(encoding)) == (["uno"] * 4 + ["Ñandú"], [])


@pytest.mark.parametrize("number", [1, 2, 3])
@pytest.mark.parametrize(
    ("bad", "cause"),
    [(LINE[:99], "not JSON"), (LINE.replace('"total": 328', '"total": 1'), "seat 1"), ("x" * 2 * MAX_BYTES, "1 MB")],
    ids=["cut", "wrong", "long"],
)
def test_a_bad_line_is_named_by_its_number_and_the_rest_go_on(run, number, bad, cause):
    lines = [LINE, LINE]
    lines.insert(number - 1, bad)
    hosts, (complaint,) = run("\n".join(lines))
    assert (hosts, complaint.split(":")[0], cause in complaint) == (["uno", "uno"], f"FILE, line {number}", True)


@pytest.mark.parametrize(("encoding", "damage"), [("utf-8", b"\x81\x00"), ("utf-16-le", b"\x80\xdc")])
def test_damaged_bytes_spoil_only_their_own_line(run, encoding, damage):
    line = f"{LINE}\n".encode(encoding)
    hosts, (complaint,) = run(line + damage + line + line)
    assert (hosts, complaint.split(":")[0]) == (["uno", "uno"], "FILE, line 2")


def test_a_download_that_broke_off_inside_a_letter_keeps_its_whole_lines(run):
    hosts, (complaint,) = run("\n".join([LINE] * 3).encode("utf-16")[:-9])
    assert (hosts, "cut short" in complaint) == (["uno", "uno"], True)


@pytest.mark.parametrize("text", [LINE, json.dumps(EXAMPLE, indent=0), LINE.replace('{"player"', '\n{"player"')])
def test_one_record_may_be_laid_out_in_any_way(run, text):
    assert run(text) == (["uno"], [])


def test_a_damaged_record_of_many_lines_gets_one_complaint(run):
    hosts, (complaint,) = run(json.dumps(EXAMPLE, indent=2).replace('"rules":', '"rules"'))
    assert (hosts, complaint.startswith("FILE: not JSON"), "line 3" in complaint) == ([], True, True)


@pytest.mark.server
def test_results_come_while_the_stream_is_open_and_a_reader_may_leave_early():
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    command = ["timeout", "30", *MANAGE, "replay", "/dev/stdin"]
    with subprocess.Popen(command, env=environment(), text=True, **pipes) as replay:
        print(LINE, LINE, sep="\n", file=replay.stdin, flush=True)
        assert replay.stdout.readline() == "/dev/stdin, line 1\n"
        replay.stdout.close()
        assert replay.communicate(LINE)[1] == ""


@pytest.mark.parametrize("command", ["replay", "review"])
def test_a_download_of_all_my_data_is_checked_and_duels_without_a_record_are_no_failure(ana, tmp_path, capsys, command):
    path = tmp_path / "duelo-data.json"
    path.write_bytes(download_of(ana))
    call_command(command, str(path), "--json")
    out, err = capsys.readouterr()
    assert [[seat["total"] for seat in json.loads(line)["seats"]] for line in out.splitlines()] == [[328, 300]] * 2
    notes = [line.removeprefix(f"{path}, ") for line in err.splitlines()]
    assert [note.split(":")[0] for note in notes] == ["duel 3", "duel 4", "duel 5"]
    assert [re.search("not over|void|sealed", note)[0] for note in notes] == ["not over", "void", "sealed"]


@pytest.mark.parametrize(
    ("layout", "encoding", "mark"),
    [
        ({}, "utf-8", ""),
        ({"indent": 2, "sort_keys": True}, "utf-16-le", "\ufeff"),
        ({"separators": (",", ":")}, "cp1252", ""),
    ],
)
def test_a_download_may_be_large_and_saved_again_in_any_layout(run, layout, encoding, mark):
    tricky = [{"text": 'a \\"duels": [{,] \\', "duels": [1]}] * (MAX_BYTES // 30)
    data = {"account": {}, "cards": tricky, "duels": [EXAMPLE] * 3, "follows": [EXAMPLE]}
    text = json.dumps(data, **layout).replace("uno", "Ñandú")
    assert run((mark + text).encode(encoding)) == (["Ñandú"] * 3, [])


@pytest.mark.parametrize(
    ("bad", "cause"),
    [(EXAMPLE | {"seed": "0" * 64}, "commitment"), (7, "JSON object"), ({"note": "x" * 3 * MAX_BYTES}, "1 MB")],
    ids=["wrong", "number", "long"],
)
def test_a_bad_duel_in_a_download_is_named_and_the_rest_go_on(run, bad, cause):
    hosts, (complaint,) = run(with_duels([EXAMPLE, bad, EXAMPLE]))
    assert (hosts, complaint.split(":")[0], cause in complaint) == (["uno", "uno"], "FILE, duel 2", True)


def test_a_download_that_broke_off_keeps_its_whole_duels_and_says_so(run):
    hosts, (complaint,) = run(with_duels([EXAMPLE] * 3)[:-500])
    assert (hosts, "cut short" in complaint) == (["uno", "uno"], True)


def test_a_download_without_duels_says_so_and_is_no_failure(tmp_path, capsys):
    (tmp_path / "data").write_bytes(with_duels([]))
    call_command("replay", str(tmp_path / "data"))
    assert "holds no duels" in capsys.readouterr().err


@pytest.mark.filterwarnings("ignore:StreamingHttpResponse must consume")
@pytest.mark.parametrize("command", ["replay", "review"])
def test_the_apis_empty_list_of_duels_says_so_and_is_no_failure(ana, client, tmp_path, capsys, command):
    (tmp_path / "duels.ndjson").write_bytes(b"".join(client.get("/api/players/Ana/duels/")))
    call_command(command, str(tmp_path / "duels.ndjson"))
    assert capsys.readouterr() == ("", f"{tmp_path / 'duels.ndjson'}: nothing to check: the file is empty\n")


def test_an_empty_json_file_is_a_failure(tmp_path, capsys):
    (tmp_path / "record.json").touch()
    with pytest.raises(SystemExit, match="1"):
        call_command("replay", str(tmp_path / "record.json"))
    assert "the file is empty" in capsys.readouterr().err
