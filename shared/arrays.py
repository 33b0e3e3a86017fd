"""The array type of signatures and stored records."""

from typing import Any

import numpy as np

Array = np.ndarray[Any, Any]
