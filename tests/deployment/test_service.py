"""The systemd unit, and the file of settings that docs/running/install.md has the operator write."""

import re
import subprocess

from tests.support.server import ROOT

DOCS = (ROOT / "docs/running/install.md").read_text(encoding="utf-8")
UNIT = (ROOT / "docs/deploy/duelo.service").read_text(encoding="utf-8")


def test_a_shell_and_systemd_read_the_same_settings(tmp_path):
    writing = re.search(r"^cat >/etc/duelo\.env .*?^END$", DOCS, re.M | re.S)[0].replace("/etc/", "./")
    subprocess.run(["sh", "-c", writing.replace("# DATABASE_URL", "DATABASE_URL")], cwd=tmp_path, check=True)
    # Between single quotes, both take every character as it stands.
    lines = [re.fullmatch(r"(\w+)='([^']*)'", line) for line in (tmp_path / "duelo.env").read_text().splitlines()]
    assert all(lines)
    seen = subprocess.check_output(["sh", "-ac", ". ./duelo.env; env"], cwd=tmp_path, text=True).splitlines()
    assert {f"{line[1]}={line[2]}" for line in lines} <= set(seen)
    assert any("&" in line[2] for line in lines)


def test_home_is_the_data_folder_since_libpq_looks_there_for_certificates():
    folder = "/var/lib/" + re.search(r"^StateDirectory=(.+)", UNIT, re.M)[1]
    assert f"\nEnvironment=HOME={folder}\n" in UNIT
    assert (f"DUELO_DATA_DIR='{folder}'" in DOCS, f"--home-dir {folder} " in DOCS) == (True, True)
