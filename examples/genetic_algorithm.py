"""The original genetic algorithm, as a trainer of your own. Run it to race it against `normal`."""

import numpy as np

import c4lab


class Genetic(c4lab.Trainer):
    members = 40  # an even number, since all play in each round

    def __init__(self, survivors: int = 20, mutation_rate: float = 0.01) -> None:
        self.survivors, self.mutation_rate = survivors, mutation_rate
        self.round = 0
        self.wins = np.zeros(self.members)
        self.earlier_wins = np.zeros(self.members)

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

    def breed(self, population: c4lab.Population, rng: np.random.Generator) -> None:
        """Mutated copies of those who won most replace the rest."""
        ranking = np.lexsort((rng.random(self.members), -self.wins))
        self.log(most_wins=self.wins.max())
        for place, child in enumerate(ranking[self.survivors :]):
            parent = ranking[place % self.survivors]
            population.copy(parent, child)
            weights = population.weights(child)
            for array in weights.values():
                count = rng.binomial(array.size, self.mutation_rate)
                array.flat[rng.choice(array.size, count, False)] *= rng.uniform(-2, 2, count)
            population.set_weights(child, weights)
            self.wins[child] = self.wins.min()
        self.round, self.earlier_wins, self.wins = 0, self.wins, np.zeros(self.members)

    def champion(self, population: c4lab.Population) -> int:
        """Who is on course to win this generation, going by the last for the rounds to come."""
        share_left = 1 - self.round / (self.members - 1)
        return int(np.argmax(self.wins + share_left * self.earlier_wins))


ARM = {"trainer": Genetic, "learner.learn_from": "both"}
SHARED = {"learner": {"rate": 0.005, "explore": 0.2}, "network.hidden": [128, 128]}

if __name__ == "__main__":
    race = {"seeds": 5, "budget.cpu": "10s", "arms": {"mine": ARM, "normal": {}}}
    print(c4lab.experiment(SHARED | race))
