"""The one check on all that leaves for students: it removes what it can, and refuses the rest.

`removal` takes out of a release what cannot be meant for students. `refusals` names what is left that
must not go, and `screening` cuts secrets out of what a run has printed.
"""
