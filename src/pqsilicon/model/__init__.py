"""What a scheme, a parameter set and a job are. It names no scheme."""

from .job import Answer, Job, KeyFlag, Status, status_name
from .sets import Operation, ParameterSet, form_name, match_name

__all__ = [
    "Answer",
    "Job",
    "KeyFlag",
    "Operation",
    "ParameterSet",
    "Status",
    "form_name",
    "match_name",
    "status_name",
]
