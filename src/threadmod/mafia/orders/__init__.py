"""Action PMs. `reader.read_orders` reads one, and `book.OrderBook` keeps a phase's orders and answers them."""
