import copy
import gc
import os
import pickle
import signal
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

import ferry

STEPS = """role(p). init(at(0)). legal(p, go(N)) :- between(1, 2, N).
next(at(K)) :- true(at(M)), does(p, go(N)), K is M + N.
terminal :- true(at(K)), K >= 3. goal(p, 100) :- true(at(4)). goal(p, 0) :- true(at(3)).
"""


def test_every_bundled_game_loads_by_name():
    assert "connect_four" in ferry.games()
    for name in ferry.games():
        game = ferry.load(name)
        assert game.start.legal() and not game.warnings


@pytest.mark.parametrize("name", ["nim", "-", "né e.gdl", os.fsdecode(b"\xff.gdl")])
def test_a_file_comes_before_a_bundled_game(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / name).write_text(STEPS, encoding="utf-16")
    assert ferry.load(name).roles == ferry.load(tmp_path / name).roles == ["p"]


def test_what_cannot_be_read_is_named(tmp_path):
    with pytest.raises(FileNotFoundError, match="did you mean 'connect_four'"):
        ferry.load("connect_for")
    with pytest.raises(ferry.InvalidError, match=tmp_path.name):
        ferry.load(tmp_path)


def test_an_error_in_loading_has_its_place(tmp_path):
    path = tmp_path / "bad.gdl"
    path.write_text("role(p).\nlegal(p, é) :- a(.\ngoal(p 0).\n")
    with pytest.raises(ferry.InvalidError) as caught:
        ferry.load(path)
    error = pickle.loads(pickle.dumps(caught.value))
    assert (error.file, error.line, error.column) == (str(path), 2, 17)
    assert [entry.line for entry in error.diagnostics if entry.severity == "error"] == [2, 3]
    assert "legal(p, é) :- a(." in str(error)


def test_an_error_in_play_has_its_place():
    game = ferry.loads(STEPS + "legal(p, odd) :- true(at(M)), 0 > 1 // (1 - M).")
    with pytest.raises(ferry.InvalidError, match="^<rules>:4:31: .*zero"):
        game.start.step("(go 1)").legal()


def test_a_syntax_can_be_demanded():
    assert ferry.loads(ferry.loads(STEPS).convert("prolog"), syntax="prolog").solve().goals == [100]
    with pytest.raises(ferry.InvalidError):
        ferry.loads(STEPS, syntax="kif")


def test_states_are_values():
    game = ferry.loads(STEPS)
    two = game.start.step("(go 2)")
    assert two.facts == ["(at 2)"]
    assert {two, game.start.step("(go 1)").step("(go 1)"), game.state(["(at 2)"]), copy.deepcopy(two)} == {two}
    assert two != game.start
    end = pickle.loads(pickle.dumps(two)).step("(go 2)")
    assert (end.terminal, end.goals, end.legal()) == (True, [100], [])


def test_a_state_keeps_its_game_alive():
    state = ferry.loads(STEPS).batch(1).state(0)
    gc.collect()
    assert state.legal("p") == ["(go 1)", "(go 2)"]


def test_roles_without_a_choice_may_be_left_out():
    state = ferry.load("tic_tac_toe").start
    for square in ["1 1", "1 2", "1 3", "2 2", "2 1", "3 1", "3 2", "2 3", "3 3"]:
        state = state.step(f"(mark {square})")
    assert state.goals == [50, 50]
    with pytest.raises(ferry.InvalidError, match="the game is over"):
        state.step("noop")
    with pytest.raises(ferry.InvalidError, match="give a move for every role"):
        ferry.load("rock_paper_scissors").start.step("rock")


@pytest.mark.parametrize("call, message", [
    (lambda game: game.start.step("(go 3)"), r"go\(3\) is not legal for p"),
    (lambda game: game.start.step("(go"), "parenthesis|expected|closed"),
    (lambda game: game.start.step("(go 1)", "(go 1)"), "give a move"),
    (lambda game: game.start.step("go\0"), "null"),
    (lambda game: game.start.legal("q"), "there is no role 'q'"),
    (lambda game: game.start.legal(-1), "role must be from 0 to 0"),
    (lambda game: game.start.query("at("), "expected|closed"),
    (lambda game: game.solve(seconds=float("nan")), "seconds"),
    (lambda game: game.solve(threads=-1), "threads"),
    (lambda game: game.solve(engine="fast"), "choose from 'auto'"),
])
def test_wrong_arguments_are_refused(call, message):
    with pytest.raises(ValueError, match=message):
        call(ferry.loads(STEPS))


def test_queries():
    start = ferry.loads(STEPS).start
    assert start.query("legal(Who, go(N)), N > 1") == [{"Who": "p", "N": "2"}]
    assert (start.query("true(at(0))"), start.query("terminal")) == ([{}], [])


def test_a_solution_can_be_played():
    game = ferry.load("wolf_goat_cabbage")
    solution = game.solve(threads=2)
    assert (solution.goals, len(solution.line), solution.proven, solution.shortest) == ([100], 7, True, True)
    state = game.start
    for joint_move in solution.line:
        state = state.step(*joint_move)
    assert state.goals == [100]
    nothing = ferry.loads(STEPS).solve(depth=1)
    assert (nothing.goals, nothing.line) == (None, None)


def test_threads_share_a_game():
    game = ferry.load("connect_four")

    def play(column):
        state = game.start
        for _ in range(6):
            state = state.step(f"(drop {column})")
        return len(state.query(f"(true (cell ?row {column} ?who))"))

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(play, list(range(1, 8)) * 5)) == [6] * 35


ENDLESS = "role(p). init(on). legal(p, a). next(on). terminal :- true(off). goal(p, 0).\n"
SLOW_QUERY = "between(1, 9000, A), between(1, 9000, B), A * B < 0"


@pytest.mark.parametrize("call", [
    lambda: ferry.load("breakthrough").solve(seconds=600, threads=2),
    lambda: ferry.load("breakthrough").check(seconds=600),
    lambda: ferry.load("breakthrough").start.hint(seconds=600),
    lambda: ferry.loads(ENDLESS).start.query(SLOW_QUERY),
    lambda: ferry.loads(ENDLESS).batch(1).play_out(2**40),
], ids=["solve", "check", "hint", "query", "play_out"])
def test_long_calls_end_at_ctrl_c(call):
    """The signal comes from a Python thread, which can run only if the GIL is free."""
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    timer = threading.Timer(0.2, os.kill, (os.getpid(), signal.SIGINT))
    try:
        with pytest.raises(KeyboardInterrupt) as caught:
            timer.start()
            call()
    finally:
        timer.cancel()
        signal.signal(signal.SIGINT, previous)
    assert caught.value.__context__ is None
    assert threading.active_count() <= 2


def test_levels_and_their_errors(tmp_path):
    (tmp_path / "rules.gdl").write_text(
        "role(p). init(n(0)). legal(p, up). next(n(M)) :- true(n(N)), step(S), M is N + S.\n"
        "terminal :- true(n(N)), top(T), N >= T. goal(p, 100).")
    (tmp_path / "level.gdl").write_text("top(6).")
    (tmp_path / "start.jsonl").write_text('{"ply":0,"state":["(n 4)"]}')
    arguments = {"with_files": [tmp_path / "level.gdl"], "define": "step(2)."}
    assert len(ferry.load(tmp_path / "rules.gdl", **arguments).solve().line) == 3
    assert len(ferry.load(tmp_path / "rules.gdl", start=tmp_path / "start.jsonl", **arguments).solve().line) == 1
    (tmp_path / "level.gdl").write_text("\ntop(6")
    with pytest.raises(ferry.InvalidError) as caught:
        ferry.load(tmp_path / "rules.gdl", **arguments)
    assert (caught.value.file, caught.value.line) == (str(tmp_path / "level.gdl"), 2)


def test_a_game_of_chance_has_a_value():
    game = ferry.load("monty_hall")
    solution = game.solve()
    assert "random" in game.roles and "random" not in game.players
    assert solution.values == [pytest.approx(200 / 3)] and solution.value_error < 0.01
