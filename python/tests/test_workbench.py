from html.parser import HTMLParser

import pytest

import ferry

TRAP = """role(p). init(at(0)).
legal(p, left) :- true(at(0)). legal(p, right) :- true(at(0)).
next(at(1)) :- does(p, left). next(at(2)) :- does(p, right).
terminal :- true(at(2)). goal(p, 100).
"""


def test_a_finding_has_its_place_and_its_moves():
    report = ferry.loads(TRAP).check()
    [finding] = report.errors
    assert (finding.code, finding.file, finding.line, finding.moves) == ("no-legal-move", "<rules>", 2, [["left"]])
    assert (report.exhaustive, report.states) == (True, 3)
    assert report.json["findings"][0]["code"] == finding.code


def test_warnings_from_loading_are_findings():
    game = ferry.loads(TRAP + "legal(p, up) :- missing.")
    [warning] = game.warnings
    assert str(warning).startswith("<rules>:5:17: warning: ")
    assert warning.code in [finding.code for finding in game.check().findings]


def test_an_explanation_is_a_tree():
    start = ferry.loads(TRAP).start
    [reason] = start.explain("legal(p, left)").reasons
    assert (reason.holds, reason.line) == (True, 2)
    assert [(child.text, child.holds) for child in reason.reasons] == [("true(at(0))", True)]
    assert start.explain("terminal").holds is False
    assert "true(at(2))" in str(start.explain("terminal"))
    with pytest.raises(ferry.InvalidError):
        start.explain("legal(")


def test_hints_are_for_whoever_is_to_move():
    hints = ferry.load("tic_tac_toe").start.step("(mark 2 2)").hint(seconds=60)
    assert {hint.move for hint in hints[:4]} == {"(mark 1 1)", "(mark 1 3)", "(mark 3 1)", "(mark 3 3)"}
    assert [(hint.value, hint.proven, hint.distance) for hint in hints] == [(50, True, 8)] * 4 + [(0, True, 6)] * 4


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.texts = [], []
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)

    def handle_data(self, text):
        self.texts.append(text)


def test_a_board_is_a_table():
    page = Page(ferry.load("tic_tac_toe").start.step("(mark 1 2)")._repr_html_())
    assert page.tags.count("td") == 9
    assert "".join(page.texts).replace("1", "").replace("2", "").replace("3", "") == ".x......."


@pytest.mark.parametrize("rule", ["view('<i>', '<b>', '<script>&amp;').", "init('<script>&amp;')."])
def test_text_from_the_rules_stays_text(rule):
    page = Page(ferry.loads(TRAP + rule).start._repr_html_())
    assert set(page.tags) <= {"div", "table", "tr", "th", "td", "pre"}
    assert "<script>&amp;" in "".join(page.texts)
