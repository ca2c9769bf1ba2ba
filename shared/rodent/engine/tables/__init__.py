"""Turns a plan and its sources into the arrays that the kernels read."""
