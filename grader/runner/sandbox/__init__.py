"""Confined kernels, forked from a warm parent. `backend.py` says what confines them.

    grader (client.py)
    └─ supervisor.py   starts the others; everything below dies with it, and it dies with the grader
       ├─ parent.py    imports the libraries once, and forks each kernel (kernel.py) into its cell
       └─ warden.py    one for each kernel: builds its cell, watches its limits, and ends it

A cell is one kernel's processes and writable folders. The supervisor and the wardens are small processes, so
a kernel costs a single fork of the large one.
"""
