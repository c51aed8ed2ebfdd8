"""A thin client of Groundscope. The engine does all scoring."""

from .agent import Agent, Task, agent_server, serve
from .client import Client, GroundscopeError, PredictionLog, ProbeSample

__all__ = ["Agent", "Client", "GroundscopeError", "PredictionLog", "ProbeSample", "Task", "agent_server", "serve"]
