"""A student of your own. In this folder: schedlab run --config experiment=smoke network=gru"""

import torch
from torch import nn


class Gru(nn.Module):
    def __init__(self, features, actions, model, dropout: float):
        super().__init__()
        self.embed_state = nn.Linear(1 + features, model.width)
        self.embed_action = nn.Embedding(actions + 1, model.width)
        nn.init.normal_(self.embed_action.weight, std=0.02)  # or it drowns the state at first
        self.gru = nn.GRU(model.width, model.width, model.layers, batch_first=True, dropout=dropout)
        self.head = nn.Linear(model.width, actions)

    def forward(self, return_to_go, observation, previous_action):
        state = self.embed_state(torch.cat([return_to_go, observation], dim=-1))
        hidden, _ = self.gru(state + self.embed_action(previous_action))
        return self.head(hidden)
