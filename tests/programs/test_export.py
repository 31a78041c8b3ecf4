"""`manage.py export`."""

import csv
import io
import json
import subprocess
from datetime import UTC, datetime, timedelta

import pytest
from django.core.management import CommandError, call_command
from django.utils import timezone

from accounts.players.data import erase
from duels.models import Duel
from duels.records import export as exporting
from duels.rules.record import read_record
from duels.services.rulings import close_table, set_annulled
from lobby.daily.models import Entry
from tests.support import coach, daily, local
from tests.support.duels import EXAMPLE, LOSING, PLAIN, WINNING, finished, moves, quick_win, table
from tests.support.players import client_of, make_player
from tests.support.programs import duel_with
from tests.support.server import MANAGE, environment, manage, own_site, prepared

pytestmark = [pytest.mark.django_db, pytest.mark.scaled]


def export(*options):
    output, errors = io.StringIO(newline=""), io.StringIO()
    call_command("export", *options, stdout=output, stderr=errors)
    return output.getvalue(), errors.getvalue().strip()


def records(*options):
    return [json.loads(line) for line in export(*options)[0].splitlines()]


def ids(*options):
    return [each["id"] for each in records(*options)]


def rows(*options):
    return list(csv.DictReader(io.StringIO(export("--format", "csv", *options)[0].removeprefix("\ufeff"))))


def test_it_writes_the_public_duels_oldest_first_as_their_records(monkeypatch, client, ana, beto, robi):
    monkeypatch.setattr(exporting, "_BATCH", 2)
    public = [finished(ana, beto), set_annulled(quick_win(beto, ana), True), coach.against_a_bot(ana, PLAIN)]
    public.append(moves(moves(duel_with(robi, beto), robi, *PLAIN), beto, *PLAIN))
    moves(table(ana, beto), ana, *PLAIN)
    close_table(moves(table(ana, beto), ana, "roll"))
    coach.practice(ana, *PLAIN)
    local.played_out(client)
    assert records() == [client_of(None).get(f"/duels/{duel.pk}/record.json").json() for duel in public]
    assert export()[1] == "Duels written: 4."


@pytest.mark.parametrize("options", [[], ["--format", "csv"], ["--no-names"]])
def test_a_date_is_left_out_until_it_is_unsealed(clock, ana, beto, options):
    daily.card(ana, *WINNING)
    late = daily.card(beto, "roll")
    assert export(*options)[1].startswith("Duels written: 0.\nDuels left out: 1.")
    clock.run_unswept(days=2)
    Duel.objects.filter(pk=late.pk).update(host_deadline=timezone.now() + timedelta(hours=1))  # as after an outage
    assert EXAMPLE["seed"] not in export(*options)[0]
    moves(late, beto, "close")
    assert export(*options)[0].count(EXAMPLE["seed"]) == Entry.objects.count() == 2


def test_a_period_includes_both_its_days(ana, beto):
    ends = [(1, 23, 59, 59), (2, 0, 0), (3, 23, 59, 59), (4, 0, 0)]
    duels = [quick_win(ana, beto, rated=False).pk for _ in ends]
    for duel_id, end in zip(duels, ends, strict=True):
        Duel.objects.filter(pk=duel_id).update(ended_at=datetime(2026, 3, *end, tzinfo=UTC))
    assert (ids("--since", "2026-03-02", "--until", "2026-03-03"), ids("--since", "2026-03-05")) == (duels[1:3], [])


@pytest.mark.parametrize(
    ("options", "error"),
    [
        (["--since", "3/2/2026"], "'3/2/2026' is not a date, written as YYYY-MM-DD"),
        (["--since", "2026-03-02", "--until", "2026-03-01"], "--since is after --until"),
        (["--format", "xml"], "invalid choice"),
    ],
)
def test_a_bad_option_is_refused(options, error):
    with pytest.raises(CommandError, match=error):
        export(*options)


def test_a_row_of_the_csv_has_the_whole_duel_and_its_names_stay_text():
    duel = finished(make_player("-Ñandú"), make_player("007"), blind=True)
    (row,) = rows()
    assert row["id"].removeprefix("'") == duel.pk
    assert [row | {"id": "abc"}] == [
        {"id": "abc", "ended_at": duel.ended_at.isoformat(), "kind": "table", "rated": "true", "annulled": "false"}
        | {"blind": "true", "clock": "900", "bonus_from": "64", "jokers": "3"}
        | {"commitment": EXAMPLE["commitment"], "seed": EXAMPLE["seed"]}
        | {"host_player": "'-Ñandú", "host_bot": "false", "host_strength": "1500", "host_total": "328"}
        | {"guest_player": "'007", "guest_bot": "false", "guest_strength": "1500", "guest_total": "300"}
        | {"host_moves": ",".join(WINNING), "guest_moves": ",".join(LOSING)}
    ]


def test_without_names_a_player_keeps_one_alias_within_an_export_and_gets_another_in_the_next(ana, beto, robi):
    duels = [
        finished(ana, beto),
        coach.against_a_bot(beto, PLAIN),
        moves(moves(duel_with(robi, beto), robi, *PLAIN), beto, *PLAIN),
    ]
    text = export("--no-names")[0] + export("--no-names", "--format", "csv")[0]
    assert [each for each in ("Ana", "Beto", "Robi", *(duel.pk for duel in duels)) if each in text] == []
    first, second = ([seat["player"] for each in records("--no-names") for seat in each["seats"]] for _ in range(2))
    assert (first[1] == first[2] == first[5], len(set(first)), set(first) & set(second)) == (True, 4, {first[3]})
    assert all(read_record(json.dumps(each).encode()) for each in records("--no-names"))


def test_a_deleted_player_has_no_name_and_a_damaged_duel_is_counted_as_left_out(caplog, ana, beto):
    whole, *damaged = (finished(ana, beto) for _ in range(4))
    Duel.objects.filter(pk=damaged[0].pk).update(seed="xyz")
    Duel.objects.filter(pk=damaged[1].pk).update(guest_moves="rol")
    Duel.objects.filter(pk=damaged[2].pk).update(ended_at=None)
    whole.results.filter(player=beto).delete()
    erase(ana)
    assert [(each["id"], each["seats"][0]["player"]) for each in records()] == [(whole.pk, "(deleted)")]
    assert [seat["total"] for seat in records()[0]["seats"]] == [328, 300]
    assert "Duels left out: 3." in export()[1]
    assert [duel.pk in caplog.text for duel in damaged] == [True] * 3


@pytest.mark.slow
def test_as_a_command_it_feeds_replay_and_minds_its_reader(tmp_path):
    env = prepared(own_site(tmp_path / "site", with_static_files=False), "demo", "--duels", "60")
    (path := tmp_path / "duels.jsonl").write_text(manage("export", **env).stdout)
    checked = manage("replay", path, "--json", **env)
    assert (checked.returncode, len(checked.stdout.splitlines()) >= 60) == (0, True)

    def piped(to):
        return subprocess.run(
            ["sh", "-c", f'"$@" export --format csv {to}', "-", *MANAGE],
            env=environment(PYTHONIOENCODING="ascii", **env),
            capture_output=True,
        )

    first_line, full_disk = piped("| head -1"), piped("> /dev/full")
    assert (first_line.stdout.decode("utf-8-sig").split(",")[0], first_line.stderr) == ("id", b"")
    assert (full_disk.returncode, full_disk.stderr.decode().strip()) == (
        1,
        "CommandError: Cannot write the duels: No space left on device.",
    )
