"""Paths through a chain: one state at each step, with a cost for each state and for each two neighbours."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Costs = NDArray[np.float64]
_TINY = 1e-150


@dataclass(frozen=True)
class Chain:
    nodes: Costs
    """By step and state, in bits."""
    edges: Costs
    """By the earlier step, its state, and the state of the next."""

    def best_path(self) -> list[int]:
        to_go = self._costs_to_go()
        path = [int((self.nodes[0] + to_go[0]).argmin())]
        for step, edges in enumerate(self.edges, 1):
            path.append(int((edges[path[-1]] + self.nodes[step] + to_go[step]).argmin()))
        return path

    def min_marginals(self) -> Costs:
        """For each state, how much more the best path through it costs than the best of all."""
        so_far = self.nodes.copy()
        for step, edges in enumerate(self.edges):
            so_far[step + 1] += (so_far[step, :, None] + edges).min(axis=0)
        through = so_far + self._costs_to_go()
        return np.asarray(through - through[0].min())

    def _costs_to_go(self) -> Costs:
        to_go = np.zeros_like(self.nodes)
        for step in reversed(range(len(self.edges))):
            to_go[step] = (self.edges[step] + (self.nodes[step + 1] + to_go[step + 1])).min(axis=1)
        return to_go

    def probabilities(self) -> tuple[Costs, Costs]:
        """Of each node and edge, when a path is half as likely for each bit that it costs."""
        nodes = _weights(self.nodes)
        edges = np.exp2(self.edges.min(axis=(1, 2), keepdims=True) - self.edges) + _TINY
        forward, backward = nodes.copy(), np.ones_like(nodes)
        for step in range(len(edges)):
            forward[step + 1] *= forward[step] @ edges[step]
            forward[step + 1] /= forward[step + 1].sum()
        for step in reversed(range(len(edges))):
            behind = edges[step] @ (nodes[step + 1] * backward[step + 1])
            backward[step] = behind / behind.sum()
        edges *= forward[:-1, :, None]
        edges *= (nodes * backward)[1:, None, :]
        edges /= edges.sum(axis=(1, 2), keepdims=True)
        forward *= backward
        return forward / forward.sum(axis=1, keepdims=True), edges


class GroupedChain(NamedTuple):
    """A chain of too many states for a matrix. They lie in groups, and groups of one kind are alike."""

    nodes: Costs
    """By step, kind, group and member."""
    within: Costs
    """By kind, member and next member, where the group stays."""
    leaving: Costs
    entering: Costs
    """By kind and member, where it changes."""
    between: Costs
    """By group and next group, numbered through all kinds."""
    staying: Costs
    changing: Costs
    """By the earlier step: what is added for keeping the state, and for changing the group."""

    def likelihoods(self) -> Costs:
        """By step and state, in proportion to the probability that a path goes through it."""
        shape = self.nodes.shape
        nodes = _weights(self.nodes.reshape(len(self.nodes), -1)).reshape(shape)
        within, between = np.exp2(-self.within), np.exp2(-self.between)
        leaving, entering = np.exp2(-self.leaving)[:, None], np.exp2(-self.entering)[:, None]
        staying, changing = np.exp2(-self.staying), np.exp2(-self.changing)
        same = np.diagonal(within, axis1=1, axis2=2)[:, None].copy()
        within *= 1 - np.eye(shape[-1])

        def onward(now: Costs, step: int, inner: Costs, out: Costs, across: Costs, into: Costs) -> Costs:
            moved = ((now * out).sum(axis=2).ravel() @ across * changing[step]).reshape(*shape[1:3], 1)
            then = now @ inner + now * (same * staying[step]) + moved * into
            return np.asarray(then / then.sum())

        found = nodes.copy()
        for step in range(len(nodes) - 1):
            found[step + 1] *= onward(found[step], step, within, leaving, between, entering)
        behind, backward = np.ones(shape[1:]), within.transpose(0, 2, 1).copy()
        for step in reversed(range(len(nodes) - 1)):
            behind = onward(behind * nodes[step + 1], step, backward, entering, between.T, leaving)
            found[step] *= behind
        return found.reshape(len(found), -1)


def _weights(costs: Costs) -> Costs:
    return np.asarray(np.exp2(np.maximum(costs.min(axis=1, keepdims=True) - costs, -300)))
