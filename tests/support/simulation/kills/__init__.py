"""SIGKILL for real runs, which sync over real sockets into real outputs.

rounds      kills a first load, polls and sweeps, and has the output checked after each
fuse        counts a run's steps, and in a process of its own, kills it at one of them
outputs     how to configure each output, and to read it back
sources     what each source holds, how it changes, and what an output must then hold
sabotages   safeguards to take out, which a round must notice
"""
