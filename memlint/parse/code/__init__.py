"""What source code declares. The hook's early exit reads this, so it imports little."""
