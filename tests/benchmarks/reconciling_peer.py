"""The peer: datacompy on polars finds which orders differ, but not why. It runs in an environment of its own."""

import sys

import datacompy
import polars as pl

ledger, settlement = (pl.read_csv(file, schema_overrides={"order_id": pl.String}) for file in sys.argv[1:])
ours = ledger.select("order_id", amount=pl.col("amount") - pl.col("cancelled_amount"))
theirs = settlement.group_by("order_id").agg(pl.col("amount").sum())
compared = datacompy.PolarsCompare(ours, theirs, join_columns="order_id")
print(len(compared.all_mismatch()), len(compared.df1_unq_rows), len(compared.df2_unq_rows))
