"""Environment as a tool for search, games in memory, and Gymnasium."""

import copy
import pickle

import gymnasium as gym
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from samples import planes

import c4lab
import c4lab.envs

NAME = "c4lab/ConnectFour-v0"


def leftmost(boards):
    return boards[:, :, 0].sum(1).argmin(1)


@pytest.mark.parametrize(
    "twin", [copy.copy, copy.deepcopy, lambda x: pickle.loads(pickle.dumps(x))]
)
def test_a_copy_goes_its_own_way_and_restarts_from_its_positions(twin):
    env = c4lab.Environment(["12121", ""])
    env.step([1, 3])
    other = twin(env)
    _, rewards, have_ended = other.step([0, 0], where=[True, False])
    assert (rewards.tolist(), have_ended.tolist()) == ([1, 0], [True, False])
    assert (env.positions, other.positions) == (["121212", "4"], ["12121", "4"])
    assert other.finished.positions[0] == "1212121"


def test_a_search_of_one_ply_finds_the_win():
    children = c4lab.Environment(["445566", "4"], restart=False)[np.repeat([0, 1], 7)]
    seen, rewards, _ = children.step(np.tile(np.arange(7), 2))
    assert np.flatnonzero(rewards).tolist() == np.flatnonzero(children.over).tolist() == [2, 6]
    assert not seen["action_mask"][2].any()
    assert (children.boards == planes(*children.positions).numpy()).all()
    with pytest.raises(c4lab.InputError, match="game 2 is over"):
        children.step([0] * 14)


def test_games_in_memory_follow_the_players_and_the_seed():
    games = c4lab.play_games(leftmost, "minimax:depth=2", games=41, seed=3, opening_plies=0)
    by_a = (np.arange(42) % 2 == np.arange(41)[:, None] % 2) & (games.moves >= 0)
    assert (games.moves[by_a] == leftmost(games.boards[by_a])).all()
    assert (games.results[by_a] < 0).mean() > 0.9
    moves = [c4lab.play_games("random", "random", 9, seed).moves.tolist() for seed in (1, 1, 2)]
    assert moves[0] == moves[1] != moves[2]
    with pytest.raises(ZeroDivisionError):
        c4lab.play_games(lambda boards: 1 / 0, "random")


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("opponent", ["random", "best", leftmost])
def test_gymnasiums_own_check_passes(opponent):
    check_env(gym.make(NAME, opponent=opponent).unwrapped)


def test_rewards_and_boards_are_the_agents():
    env = gym.make(NAME, opponent=leftmost, side="second", render_mode="ansi")
    env.reset()
    assert [env.step(3)[1:3] for _ in range(3)] == [(0, False), (0, False), (-1, True)]
    env.reset(options={"position": "12121"})
    board, reward, is_over, _, _ = env.step(0)
    assert (reward, is_over) == (0, False)
    assert (board == planes("1212111").numpy()).all()
    env.reset(options={"position": "445566"})
    board, reward, is_over, _, _ = env.step(2)
    assert (reward, is_over, board[0].sum(), board[1].sum()) == (1, True, 4, 3)
    assert env.render().splitlines()[-2] == ". . X X X X ."


def test_a_move_into_a_full_column_loses():
    env = gym.make(NAME)
    _, info = env.reset(options={"position": "111111"})
    assert info["action_mask"].tolist() == [0, 1, 1, 1, 1, 1, 1]
    _, reward, is_over, _, info = env.step(0)
    assert (reward, is_over, info["illegal_move"]) == (-1, True, True)


def test_the_vector_environment_repeats_and_restarts_on_the_next_step():
    def play(seed):
        env = gym.make_vec(NAME, 50, opponent="lookahead")
        rng, (_, info) = np.random.default_rng(0), env.reset(seed=seed)
        had_ended, total = np.zeros(50, bool), []
        for _ in range(40):
            actions = (rng.random((50, 7)) + info["action_mask"]).argmax(1)
            boards, rewards, have_ended, _, info = env.step(actions)
            assert boards in env.observation_space
            assert (boards[had_ended].sum((1, 2, 3)) <= 1).all()
            assert not rewards[~have_ended].any()
            assert not have_ended[had_ended].any()
            assert not info["illegal_move"].any()
            had_ended = have_ended
            total += rewards[have_ended].tolist()
        return total

    assert play(1) == play(1) != play(2)
    assert np.mean(play(1)) < -0.7
