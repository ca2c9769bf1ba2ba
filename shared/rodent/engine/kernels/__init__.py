"""The compiled half of the engine.

A stage is a loop over the rats of one block. Stages made of arithmetic and selects alone are
vectorised across rats by LLVM. Stages that look things up visit only the rats that moved.

To give the same bits on every machine, kernels use + - * / and square roots and nothing else:
no fastmath, no libm, and no state in the random numbers.
"""
