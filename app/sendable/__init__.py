"""Sendable: may this AI-written notice go to the customer?"""
