"""The genetic algorithm with novelty as fitness: those survive who play least like the others.

Members still learn from their games, and the champion is still whoever wins most. So the race
against `normal` asks whether variety alone makes a good population to learn in.
"""

import numpy as np
from numpy.typing import NDArray

import c4lab


class Novelty(c4lab.Trainer):
    members = 40  # an even number, since all play in each round

    def __init__(self, survivors: int = 20, mutation_rate: float = 0.01, nearest: int = 5) -> None:
        self.survivors, self.mutation_rate, self.nearest = survivors, mutation_rate, nearest
        self.round = 0
        self.wins = np.zeros(self.members)
        self.earlier_wins = np.zeros(self.members)
        # A member's behaviour is its move in each of these positions.
        games = c4lab.play_games("random", "random", games=200)
        self.boards = games.boards[np.arange(200), games.lengths // 2]
        self.archive = np.zeros((0, 200), np.int64)

    def step(self, population: c4lab.Population, rng: np.random.Generator) -> None:
        """One round of a round robin, by the circle method. Both sides learn from their games."""
        last = self.members - 1
        offsets = np.arange(self.members // 2)
        first, second = (self.round + offsets) % last, (self.round - offsets) % last
        second[0] = last
        scores = population.play(zip(first, second, strict=True))
        self.wins[first] += scores.wins
        self.wins[second] += scores.losses
        self.round += 1
        if self.round == last:
            self.breed(population, rng)

    def novelty(self, population: c4lab.Population) -> NDArray[np.float64]:
        """How often each disagrees with those nearest to it, living or in the archive."""
        behaviours = np.array([population.moves(i, self.boards) for i in range(self.members)])
        known = np.concatenate([behaviours, self.archive])
        distances = np.sort((behaviours[:, None] != known).mean(axis=2), axis=1)
        novelty: NDArray[np.float64] = distances[:, 1 : 1 + self.nearest].mean(axis=1)
        self.archive = np.concatenate([self.archive[-499:], behaviours[[novelty.argmax()]]])
        return novelty

    def breed(self, population: c4lab.Population, rng: np.random.Generator) -> None:
        """Mutated copies of the most novel replace the rest."""
        fitness = self.novelty(population)
        ranking = np.lexsort((rng.random(self.members), -fitness))
        self.log(novelty=fitness.mean())
        for place, child in enumerate(ranking[self.survivors :]):
            population.copy(ranking[place % self.survivors], child)
            weights = population.weights(child)
            for array in weights.values():
                count = rng.binomial(array.size, self.mutation_rate)
                array.flat[rng.choice(array.size, count, False)] *= rng.uniform(-2, 2, count)
            population.set_weights(child, weights)
            self.wins[child] = self.wins.min()
        self.round, self.earlier_wins, self.wins = 0, self.wins, np.zeros(self.members)

    def champion(self, population: c4lab.Population) -> int:
        """Who is on course to win most, going by the last generation for the rounds to come."""
        share_left = 1 - self.round / (self.members - 1)
        return int(np.argmax(self.wins + share_left * self.earlier_wins))


ARM = {"trainer": Novelty, "learner.learn_from": "both"}
SHARED = {"learner": {"rate": 0.005, "explore": 0.2}, "network.hidden": [128, 128]}

if __name__ == "__main__":
    race = {"seeds": 5, "budget.cpu": "10s", "arms": {"novelty": ARM, "normal": {}}}
    print(c4lab.experiment(SHARED | race))
