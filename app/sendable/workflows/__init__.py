"""One module per job that a person does. These own the transactions and the rules of order."""
