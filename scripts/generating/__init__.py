"""Writes what is made from the tables in interface/."""
