"""What the tests of the programs share. ctest runs them, and passes --build and --samples."""

import json
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parent.parent
SKIPPED = 77

# A sanitizer's own status is 1, which would pass for a finding.
for name in ("ASAN_OPTIONS", "UBSAN_OPTIONS", "TSAN_OPTIONS"):
    os.environ[name] = "exitcode=99:" + os.environ.get(name, "")
# A shell's background job ignores Ctrl-C, and so would the programs that it starts.
signal.signal(signal.SIGINT, signal.default_int_handler)
sys.path.append(str(ROOT / "golden"))
sys.path.append(str(ROOT / "conformance/kit/python"))
os.environ["PYTHONPATH"] = sys.path[-1]
os.environ["PYTHONDONTWRITEBYTECODE"] = "1"


def pytest_addoption(parser):
    parser.addoption("--build", required=True, help="the build folder")
    parser.addoption("--samples", default="", help="files from the real libraries")


def pytest_sessionfinish(session, exitstatus):
    """ctest sees one result for a file, so a file with any skipped test is reported as skipped."""
    reporter = session.config.pluginmanager.get_plugin("terminalreporter")
    if exitstatus == 0 and reporter.stats.get("skipped"):
        session.exitstatus = SKIPPED


class Program:
    def __init__(self, path):
        self.path = path

    def __call__(self, *arguments, status=0, **options):
        """Asserts the exit status, which may be one of several, and gives all that was printed."""
        done = self.run(*arguments, status=status, **options)
        return done.stdout + done.stderr

    def json(self, *arguments, status=0):
        return json.loads(self.run(*arguments, "--json", status=status).stdout)

    def start(self, *arguments, **options):
        return subprocess.Popen([self.path, *arguments], **options)

    def run(self, *arguments, status=0, **options):
        done = subprocess.run([self.path, *arguments], capture_output=True, text=True, **options)
        allowed = status if isinstance(status, tuple) else (status,)
        assert done.returncode in allowed, done.stdout[-3000:] + done.stderr[-3000:]
        return done


@pytest.fixture(autouse=True)
def _in_a_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="session")
def root():
    return ROOT


@pytest.fixture(scope="session")
def sources():
    return ROOT / "golden/sources"


@pytest.fixture(scope="session")
def inputs():
    return ROOT / "tests/inputs"


@pytest.fixture(scope="session")
def build(pytestconfig):
    return Path(pytestconfig.getoption("build")).resolve()


@pytest.fixture(scope="session")
def program():
    return Program


@pytest.fixture(scope="session")
def tensorvet(build):
    return Program(build / "bin/tensorvet")


@pytest.fixture(scope="session")
def samples(pytestconfig):
    if not pytestconfig.getoption("samples"):
        pytest.skip("TENSORVET_SAMPLES is not set")
    return Path(pytestconfig.getoption("samples"))


@pytest.fixture(scope="session")
def armnn(build):
    """The Arm NN adapter."""
    adapter = Program(build / "bin/tensorvet-adapter-armnn")
    if not adapter.path.exists():
        pytest.skip("Arm NN is not installed")
    return adapter


@pytest.fixture(scope="session")
def armnn_2008(armnn):
    if armnn("--release").strip() != "20.08":
        pytest.skip("the installed Arm NN is not 20.08")
    return armnn


@pytest.fixture(scope="session")
def tosa_tools():
    """The command line of the tosa-tools adapter."""
    pytest.importorskip("tosa_tools")
    return [sys.executable, str(ROOT / "conformance/adapters/tosa_tools/adapter.py")]
