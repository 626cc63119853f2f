"""Reconciliation: a shop's order export against its gateways' files, through a journal of typed transactions."""
