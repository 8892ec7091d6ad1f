import doctest
import re
import runpy
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
BLOCKS = re.findall(r"```python\n(.*?)```", (ROOT / "docs/python.md").read_text(), re.DOTALL)


@pytest.mark.parametrize("block", BLOCKS, ids=range(len(BLOCKS)))
def test_example(block):
    if "import gymnasium" in block:
        pytest.importorskip("gymnasium")
    test = doctest.DocTestParser().get_doctest(">>> import ferry\n" + block, {}, "python.md", None, 0)
    failed, attempted = doctest.DocTestRunner().run(test)
    assert failed == 0 and attempted > 1


def test_self_play_learns_never_to_lose(capsys):
    runpy.run_path(str(ROOT / "examples/self_play.py"))
    assert re.findall(r"As (\w):.* lost (\d+)", capsys.readouterr().out) == [("x", "0"), ("o", "0")]


def test_the_wheel_has_every_file():
    listed = re.findall(r"'((?:ferry|native)/[^']+)'", (ROOT / "python/meson.build").read_text())
    found = [*(ROOT / "python").glob("ferry/*.*"), *(ROOT / "python").glob("native/*.c")]
    assert sorted(listed) == sorted(str(path.relative_to(ROOT / "python")) for path in found)
