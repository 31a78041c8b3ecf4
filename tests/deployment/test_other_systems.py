"""What can be shown about macOS from Linux."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.server import ROOT
from tests.support.services import program

# Its only release is a source archive of pure Python, which pip installs without a compiler.
WITHOUT_A_WHEEL = "http-ece"


@pytest.mark.parametrize("python", ["3.11", "3.12", "3.13", "3.14"])
@pytest.mark.parametrize("processor", ["x86_64", "aarch64"])
def test_the_locked_requirements_install_on_a_mac_without_a_compiler(tmp_path, processor, python):
    command = [program("uv", Path(sys.executable).parent), "pip", "install", "--dry-run", "--target", tmp_path]
    command += [
        "--python",
        sys.executable,
        "--python-version",
        python,
        "--python-platform",
        f"{processor}-apple-darwin",
    ]
    command += ["--only-binary", ":all:", "--no-binary", WITHOUT_A_WHEEL, "-r", ROOT / "requirements/run.txt"]
    env = os.environ | {"MACOSX_DEPLOYMENT_TARGET": "13.0"}
    done = subprocess.run(command, env=env, capture_output=True, text=True, timeout=300)
    assert done.returncode == 0, done.stderr
