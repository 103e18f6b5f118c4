"""Jobs that span the layers below: one module for each."""
