"""Plays an unpickled object on, using only names that the docs of its release show.

The fixtures' `continued.json` holds what these gave in the release that made the pickles.
"""

import hashlib

import numpy as np


def digest(*arrays):
    return hashlib.sha256(b"".join(np.asarray(a).tobytes() for a in arrays)).hexdigest()[:16]


def varied(mask, turn):
    legal = np.flatnonzero(mask)
    return int(legal[turn % len(legal)])


def table(config):
    return [config.betting, config.starting_stacks, config.replace(big_blind=20).small_bet]


def hand(played):
    seen = []
    while not played.done:
        seen.append(digest(*played.observe(played.actor).values()))
        played.check_or_call()
    return [seen, played.payoffs, played.hole_cards, digest(str(played.events()).encode())]


def view(seen):
    return [seen.hole_cards, seen.pot, str(seen.legal), [str(event) for event in seen.events]]


def env(game):
    seen = []
    for turn, agent in enumerate(game.agent_iter(60)):
        observation, reward, terminated, truncated, _ = game.last()
        seen.append([agent, reward, digest(*observation.values())])
        game.step(None if terminated or truncated else varied(observation["action_mask"][:4], turn))
    return seen


def batch(tables):
    step, seen = tables.step(np.ones(tables.num_tables, int)), []
    for turn in range(30):
        step = tables.step([varied(mask, turn + row) for row, mask in enumerate(step.action_masks)])
        seen.append(digest(step.observations, step.rewards, step.states, step.final_observations))
    return seen


def gym(game):
    seen = []
    for turn in range(30):
        observation, reward, done, _, _ = game.step(varied(game.action_masks(), turn))
        seen.append([reward, digest(observation)])
        if done:
            game.reset()
    return seen


def vector(games):
    steps = (
        games.step([varied(mask, turn) for mask in games.action_masks()]) for turn in range(30)
    )
    return [digest(*step[:3]) for step in steps]


def result(match):
    return [[player.name, player.bb_per_100] for player in match.players]


def train(config):
    return [config.seed, config.self_play.entropy, config.replace(seed=4).network.hidden]


def spot(place):
    return [place.pot, list(place.deal(seed=0).hole_cards)]


def solution(solved):
    chances = solved.strategy("k").overall
    return [[round(value, 4) for value in solved.values], [round(float(p), 4) for p in chances]]
