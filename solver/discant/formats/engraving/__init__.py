"""Laying a score out on staves."""
