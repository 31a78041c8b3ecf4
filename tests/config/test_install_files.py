"""What `duelo install` accepts, and what it would write. tests/deployment runs the command itself."""

from dataclasses import replace
from pathlib import Path

import pytest
from django.core.management import CommandError

from config.operations.install import advice, answers, layout
from tests.support.server import ROOT


@pytest.mark.parametrize(
    ("typed", "domain"),
    [
        ("duelo.example.org", "duelo.example.org"),
        (" https://Duelo.Example.org/ ", "duelo.example.org"),
        ("example.org.:443", "example.org"),
        ("localhost:8443", "localhost:8443"),
        ("ñandú.example", "xn--and-6ma2c.example"),
    ],
)
def test_a_domain_may_be_typed_as_a_browser_shows_it(typed, domain):
    assert answers.domain(typed) == domain


@pytest.mark.parametrize(
    "typed",
    [
        *["", "duelo", "a..org", "-a.org", "a b.org", "*.example.org", "192.0.2.1", "straße.example", "a.org\nb.org"],
        *["ana@example.org", "http://example.org", "example.org/duelo", "example.org {", "a.org:0", "a.org:99999"],
    ],
)
def test_anything_else_is_no_domain(typed):
    with pytest.raises(CommandError, match=r"is not a domain|A port must be"):
        answers.domain(typed)


@pytest.mark.parametrize("typed", ["o'brien+duelo@example.org", "https://example.org/contact?a=1&b=%20#form"])
def test_a_contact_is_a_mail_or_web_address(typed):
    assert answers.contact(typed) == typed


@pytest.mark.parametrize(
    "typed", ["", "Ana", "ana@", "javascript:alert(1)", "a@example.org\nB=1", "a" * 200 + "@a.org"]
)
def test_anything_else_is_no_contact(typed):
    with pytest.raises(CommandError, match="contact"):
        answers.contact(typed)


@pytest.mark.parametrize("typed", [" ", "Ana\nDATABASE_URL=x", "Ana\u2028B", "Ana\x1b[0m", "Jos\udce9"])
def test_a_name_is_one_printable_line(typed):
    with pytest.raises(CommandError, match="one line"):
        answers.one_line(typed, "The name")


@pytest.mark.parametrize("path", ["/opt/my duelo", "/opt/100%", "/opt/$HOME", "relative"])
def test_a_path_that_a_unit_would_misread_is_refused(path):
    with pytest.raises(CommandError, match="cannot use"):
        answers.plain_path(Path(path))


@pytest.fixture
def usual(monkeypatch):
    """A bare machine's layout. Nothing is written, and this machine's own files are not read."""
    monkeypatch.setattr(layout, "text_of", lambda path: "")
    return layout.Layout(Path("/"), Path("/opt/duelo/bin/duelo"), "duelo.example.org", "a@b.org", None, 8000, "nginx")


def test_a_usual_site_gets_the_very_files_that_earlier_sites_copied_by_hand(usual):
    texts = {str(each.path): each.text for each in usual.changes()}
    assert texts["/etc/systemd/system/duelo.service"] == (ROOT / "docs/deploy/duelo.service").read_text()
    assert texts["/etc/nginx/conf.d/duelo.conf"] == (ROOT / "docs/deploy/nginx.conf").read_text()


def test_home_is_the_data_folder_since_libpq_looks_there_for_certificates(usual):
    settings, user, service, backup, *_ = (each.text for each in usual.changes())
    assert ("DUELO_DATA_DIR='/var/lib/duelo'\n" in settings, user.endswith(" /var/lib/duelo\n")) == (True, True)
    for unit in (service, backup):
        assert {"StateDirectory=duelo", "Environment=HOME=/var/lib/duelo"} <= set(unit.splitlines())


def test_the_docs_give_the_commands_that_it_prints(usual):
    docs = (ROOT / "docs/running/install.md").read_text()
    printed = advice.next_commands(replace(usual, proxy="caddy"))[:-1]
    assert (len(printed), [each for each in printed if each not in docs]) == (5, [])


def test_a_program_in_a_home_folder_is_out_of_the_services_reach():
    assert "in /home, which systemd hides" in advice.why_out_of_reach(Path("/home/ana/venv/bin/duelo"))


def test_so_is_one_that_only_its_owner_can_run(tmp_path, monkeypatch):
    monkeypatch.setattr(advice, "_HIDDEN", [])
    (tmp_path / "duelo").touch(0o700)
    assert advice.why_out_of_reach(tmp_path / "duelo").startswith(f"{tmp_path}/duelo is closed to other users")


@pytest.mark.parametrize(
    ("options", "kept"),
    [("", (8000, "")), (" --port 8400", (8400, "")), (" --workers 4 --port=8400 ", (8400, " --workers 4"))],
)
def test_a_second_run_keeps_the_services_port_and_other_options(tmp_path, options, kept):
    unit = tmp_path / "etc/systemd/system/duelo.service"
    unit.parent.mkdir(parents=True)
    unit.write_text(layout.shipped("duelo.service").replace("duelo serve", f"duelo serve{options}"))
    port, others = layout.serve_options_under(tmp_path)
    assert (port, others) == kept
    again = layout.Layout(tmp_path, Path("/opt/duelo/bin/duelo"), "a.org", "a@a.org", None, port, "nginx", others)
    (text,) = (each.text for each in again.changes() if each.path == unit)
    assert f"duelo serve{' --port 8400' * (port != 8000)}{others}\n" in text


def test_the_service_cannot_have_a_port_of_the_proxys():
    with pytest.raises(CommandError, match="from 1024 up"):
        answers.own_port(80)
