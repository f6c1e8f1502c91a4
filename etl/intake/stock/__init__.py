"""What a stock count needs beyond typing: the stock that cannot be sold, and cases as units."""
