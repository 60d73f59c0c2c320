"""The settings of an HTTP input."""

from headwater.sources.http.settings.input import Child, HttpInput, ListNode
from headwater.sources.http.settings.lists import HttpList

__all__ = ["Child", "HttpInput", "HttpList", "ListNode"]
