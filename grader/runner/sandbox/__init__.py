"""Kernels forked from a warm parent into Linux namespaces.

    grader (client.py)
    └─ supervisor.py   holds the namespaces and the root folder of mounts.py; everything below dies with it
       ├─ parent.py    imports the libraries once, and forks each kernel (kernel.py) into its cell
       └─ warden.py    one for each kernel, and process 1 to it: builds its cell (cell.py), watches memory

The supervisor and the wardens are small processes, so a kernel costs a single fork of the large one.
"""
