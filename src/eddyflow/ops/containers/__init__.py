"""Containers: lists, optionals and maps, which are values, and arrays, stacks and queues, which are resources."""
