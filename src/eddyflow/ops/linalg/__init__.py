"""Factorisations, solvers and Fourier transforms."""
