"""Finds what is wrong with a document before anything is run or stored."""

from rodent.validation.checking import check_data, check_document, check_file

__all__ = ["check_data", "check_document", "check_file"]
