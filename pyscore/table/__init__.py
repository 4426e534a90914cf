"""Any input to names, kinds and arrays. Input is validated here, once."""

from pyscore.table.columns import Factor
from pyscore.table.covariance import Covariance, read_covariance, write_covariance
from pyscore.table.dataset import Dataset
from pyscore.table.stream import Stream
from pyscore.table.table import Table, as_table

__all__ = [
    "Covariance",
    "Dataset",
    "Factor",
    "Stream",
    "Table",
    "as_table",
    "read_covariance",
    "write_covariance",
]
