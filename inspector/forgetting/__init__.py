"""Forgetting requests: their targets, the plan, applying it, the receipt and the audit."""
