"""Data that outgrows a machine, on any Dask cluster. Needs the ``dask`` extra.

Both functions compute at once, on the current client if there is one, and return ordinary results. Since Dask
runs tasks side by side already, `threads` defaults to 1.
"""

try:
    from ._pieces import solve
    from ._symbols import summary
except ImportError as error:
    error.add_note("maxprofit.dask needs the dask extra: pip install 'maxprofit[dask]'")
    raise

__all__ = ["solve", "summary"]
