"""Proximal policy optimisation by self-play. Run it to race it against `normal`."""

import numpy as np
import torch
from torch import nn

import c4lab

GAMES, PLIES = 256, 16  # that a step plays at once, and how far


def perceptron(outputs: int) -> nn.Sequential:
    layers = nn.Linear(84, 128), nn.ReLU(), nn.Linear(128, 128), nn.ReLU(), nn.Linear(128, outputs)
    return nn.Sequential(nn.Flatten(), *layers)


class PPO(c4lab.Trainer):
    def __init__(self, rate: float = 0.002, clip: float = 0.2, entropy: float = 0.05) -> None:
        self.clip, self.entropy = clip, entropy
        self.actor, self.critic = perceptron(7), perceptron(1)
        self.optimiser = torch.optim.Adam(
            [*self.actor.parameters(), *self.critic.parameters()], rate
        )
        self.env = c4lab.Environment(GAMES)

    def log_chances(self, boards: torch.Tensor) -> torch.Tensor:
        is_full = boards[:, :, 0].sum(1) > 0
        return torch.log_softmax(self.actor(boards).masked_fill(is_full, -1e9), 1)

    @torch.no_grad()
    def play(self) -> tuple[list[torch.Tensor], int]:
        """Gives boards, moves, their log chances, advantages and returns; and the games ended."""
        plies = []
        for _ in range(PLIES):
            boards = torch.from_numpy(self.env.boards)
            logs = self.log_chances(boards)
            moves = torch.multinomial(logs.exp(), 1)
            _, rewards, ended = self.env.step(moves[:, 0].numpy())
            plies.append(
                (boards, moves, logs.gather(1, moves), *map(torch.tensor, (rewards, ended)))
            )
        boards, moves, logs, gains, ends = map(torch.stack, zip(*plies, strict=True))
        seen = torch.cat([*boards, torch.from_numpy(self.env.boards)])
        values = self.critic(seen).view(PLIES + 1, GAMES)
        # The next position is the opponent's, so its value and advantage count against the mover.
        advantages = torch.zeros(PLIES + 1, GAMES)
        for ply in reversed(range(PLIES)):
            later = ~ends[ply] * (values[ply + 1] + 0.7 * advantages[ply + 1])
            advantages[ply] = gains[ply] - 0.95 * later - values[ply]
        parts = boards, moves, logs, advantages[:-1], (advantages + values)[:-1]
        return [part.flatten(0, 1) for part in parts], int(ends.sum())

    def step(self, population: c4lab.Population, rng: np.random.Generator) -> int:
        rollout, games = self.play()
        for batch in torch.cat([torch.randperm(GAMES * PLIES) for _ in range(2)]).view(-1, 512):
            boards, moves, old_logs, advantages, returns = (part[batch] for part in rollout)
            advantages = (advantages - advantages.mean()) / (advantages.std() + 1e-8)
            logs = self.log_chances(boards)
            ratio = (logs.gather(1, moves) - old_logs)[:, 0].exp()
            clipped = ratio.clamp(1 - self.clip, 1 + self.clip)
            gain = torch.minimum(ratio * advantages, clipped * advantages).mean()
            entropy = -(logs.exp() * logs).sum(1).mean()
            error = nn.functional.mse_loss(self.critic(boards)[:, 0], returns)
            self.optimiser.zero_grad()
            torch.autograd.backward(error - gain - self.entropy * entropy)
            self.optimiser.step()
        self.log(entropy=entropy, value_error=error)
        return games

    def champion(self, population: c4lab.Population) -> nn.Module:
        return self.actor


if __name__ == "__main__":
    arms = {"ppo": {"trainer": PPO}, "normal": {}}
    print(c4lab.experiment({"seeds": 5, "budget.cpu": "10s", "arms": arms}))
