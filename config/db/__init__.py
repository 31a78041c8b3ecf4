"""Database helpers: paging, transactions that retry, and the threads that sockets and jobs query on."""
