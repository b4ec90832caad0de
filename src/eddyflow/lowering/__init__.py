"""From nodes to primitives: pruning and ordering a graph, then evaluating its ops, at once or under a trace."""
